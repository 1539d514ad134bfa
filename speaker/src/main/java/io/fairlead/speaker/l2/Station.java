package io.fairlead.speaker.l2;

/** What all of one node's addresses share. */
record Station(String node, Timing timing, Effects effects, Partners partners, Agenda agenda) {}
