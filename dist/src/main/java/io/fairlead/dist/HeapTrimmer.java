package io.fairlead.dist;

import java.time.Duration;

/**
 * Keeps the operator's heap near what it needs. Left alone, the serial collector lets long-lived garbage pile up until the
 * heap is as large as it may be, and it has no setting for that. Each trim stops every thread, so no role that
 * carries traffic or answers for an address may use this.
 */
public final class HeapTrimmer {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    /** Less than this is not worth a pause. */
    private static final long SLACK_BYTES = 1 << 20;

    /** A large heap gets no more room than this, since its peak is what the pod's limit must allow for. */
    private static final long MOST_GROWTH_BYTES = 16 << 20;

    private long trimmedBytes;
    private long lastBytes;

    public static void start() {
        Thread.ofPlatform().daemon().name("heap trimmer").start(new HeapTrimmer()::watch);
    }

    private void watch() {
        try {
            while (true) {
                Thread.sleep(INTERVAL);
                if (isDue(Runtime.getRuntime().totalMemory())) {
                    System.gc();
                    trimmedTo(Runtime.getRuntime().totalMemory());
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** A growing heap is left until it is a third larger, so that pauses stay rare while there is work to do. */
    boolean isDue(long heapBytes) {
        boolean growing = heapBytes > lastBytes;
        lastBytes = heapBytes;
        long grown = heapBytes - trimmedBytes;
        return grown > Math.clamp(trimmedBytes / (growing ? 3 : 12), SLACK_BYTES, MOST_GROWTH_BYTES);
    }

    void trimmedTo(long heapBytes) {
        trimmedBytes = heapBytes;
        lastBytes = heapBytes;
    }
}
