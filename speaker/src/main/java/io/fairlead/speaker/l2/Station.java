package io.fairlead.speaker.l2;

import org.jspecify.annotations.Nullable;

/** What all of one node's addresses and segments share. */
record Station(String node, Timing timing, Effects effects, Partners partners, Holdings holdings, Agenda agenda) {
    boolean is(@Nullable String name) {
        return node.equals(name);
    }
}
