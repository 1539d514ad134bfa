package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Family;

/** The series of unsolicited announcements that follows a takeover, repeated in case one is lost. */
final class Announcements {
    private static final long[] ARP_GAPS_MS = {100, 900, 2_000};
    // RFC 4861 wants a second between unsolicited advertisements.
    private static final long[] NDP_GAPS_MS = {1_000, 1_000};

    private final long[] gapsMs;
    private int sent;
    private long lastMs = Long.MIN_VALUE;

    Announcements(Family family) {
        gapsMs = family == Family.IPv4 ? ARP_GAPS_MS : NDP_GAPS_MS;
    }

    void restart() {
        sent = 0;
    }

    boolean haveBegun() {
        return sent > 0;
    }

    boolean areOver() {
        return sent > gapsMs.length;
    }

    boolean noneWithin(long spanMs, long nowMs) {
        return nowMs >= lastMs + spanMs;
    }

    long dueMs() {
        return sent == 0 ? Long.MIN_VALUE : lastMs + gapsMs[sent - 1];
    }

    Frame.Kind next(long nowMs) {
        lastMs = nowMs;
        return sent++ % 2 == 0 ? Frame.Kind.ANNOUNCE : Frame.Kind.ANNOUNCE_AS_REPLY;
    }
}
