package io.fairlead.operator.nodes;

/**
 * The time during which the operator has been hearing the cluster. Its own Lease is renewed every 2 s, and comes by the
 * same watch as the speakers' Leases. So a pause, a cut or a lagging watch stops or slows this clock, and counts against nobody.
 */
public final class ListeningClock {
    private static final long GRACE_MS = 3_000;

    private long listenedMs;
    private long heardAtMs;

    public ListeningClock(long realMs) {
        heardAtMs = realMs;
    }

    public synchronized void heard(long realMs) {
        listenedMs = at(realMs);
        heardAtMs = Math.max(heardAtMs, realMs);
    }

    public synchronized long at(long realMs) {
        return listenedMs + Math.clamp(realMs - heardAtMs, 0, GRACE_MS);
    }
}
