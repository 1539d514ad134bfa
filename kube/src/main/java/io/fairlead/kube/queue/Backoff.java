package io.fairlead.kube.queue;

import java.time.Duration;

/** How long to wait before trying again. It stays short, so that every role is back within seconds of an outage. */
public final class Backoff {
    private static final long FIRST_MS = 200;
    private static final long LONGEST_MS = 5_000;

    private Backoff() {}

    /** The wait doubles with each failure in a row. */
    public static Duration after(int failures) {
        return Duration.ofMillis(Math.min(FIRST_MS << Math.min(failures - 1, 10), LONGEST_MS));
    }
}
