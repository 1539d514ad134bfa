package io.fairlead.kube.queue;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Slows writes that only tell of something while a burst lasts, so that the API server gets on with those that do it. */
public final class Burst {
    private static final int BACKLOG = 20;
    private static final Duration PAUSE = Duration.ofMillis(250);

    private volatile long lastArrivalNanos = System.nanoTime();

    public void noteArrival() {
        lastArrivalNanos = System.nanoTime();
    }

    /** Waits a moment if much is queued and more keeps arriving. */
    public void giveWay(int queued) {
        if (queued > BACKLOG && System.nanoTime() - lastArrivalNanos < PAUSE.toNanos()) {
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
