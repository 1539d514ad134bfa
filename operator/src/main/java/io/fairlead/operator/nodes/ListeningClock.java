package io.fairlead.operator.nodes;

import java.util.function.LongSupplier;

/**
 * The time during which the operator has been hearing the cluster. Its own Lease is renewed every 2 s, and comes by the
 * same watch as the speakers' Leases. So a pause, a cut or a lagging watch stops or slows this clock, and counts against nobody.
 */
public final class ListeningClock {
    private static final long GRACE_MS = 3_000;

    private final LongSupplier realMs;
    private long listenedMs;
    private long heardAtMs;

    public ListeningClock(LongSupplier realMs) {
        this.realMs = realMs;
        heardAtMs = realMs.getAsLong();
    }

    public synchronized void heard() {
        listenedMs = nowMs();
        heardAtMs = realMs.getAsLong();
    }

    public synchronized long nowMs() {
        return listenedMs + Math.clamp(realMs.getAsLong() - heardAtMs, 0, GRACE_MS);
    }
}
