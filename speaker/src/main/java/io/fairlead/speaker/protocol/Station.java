package io.fairlead.speaker.protocol;

/** What all of one node's addresses share. */
record Station(String node, Timing timing, Effects effects, Peers peers, Agenda agenda) {}
