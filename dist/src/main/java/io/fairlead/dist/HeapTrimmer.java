package io.fairlead.dist;

import io.fairlead.kube.queue.RetriedTask;
import java.time.Duration;

/**
 * Keeps a heap near what it needs. Left alone, the collectors let long-lived garbage pile up after a burst. With the
 * operator's serial collector a trim stops every thread. With G1 and the flags of jvm.options, it runs beside them.
 */
public final class HeapTrimmer {
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    /** Less than this is not worth a pause. */
    private static final long SLACK_BYTES = 1 << 20;

    /** A large heap gets no more room than this, since its peak is what the pod's limit must allow for. */
    private static final long MOST_GROWTH_BYTES = 16 << 20;

    /** G1 takes a few regions back soon after each trim, which must not call for the next. */
    private static final long G1_SLACK_BYTES = 8 << 20;

    private long slackBytes = SLACK_BYTES;
    private long trimmedBytes;
    private long lastBytes;

    public static void start() {
        watch(SLACK_BYTES);
    }

    static void startForG1() {
        watch(G1_SLACK_BYTES);
    }

    private static void watch(long slackBytes) {
        HeapTrimmer trimmer = new HeapTrimmer();
        trimmer.slackBytes = slackBytes;
        RetriedTask.every(INTERVAL, "trim the heap", () -> {
            if (trimmer.isDue(Runtime.getRuntime().totalMemory())) {
                System.gc();
                trimmer.trimmedTo(Runtime.getRuntime().totalMemory());
            }
        });
    }

    /** A growing heap is left until it is a third larger, so that pauses stay rare while there is work to do. */
    boolean isDue(long heapBytes) {
        boolean growing = heapBytes > lastBytes;
        lastBytes = heapBytes;
        long grown = heapBytes - trimmedBytes;
        return grown > Math.clamp(trimmedBytes / (growing ? 3 : 12), slackBytes, MOST_GROWTH_BYTES);
    }

    void trimmedTo(long heapBytes) {
        trimmedBytes = heapBytes;
        lastBytes = heapBytes;
    }
}
