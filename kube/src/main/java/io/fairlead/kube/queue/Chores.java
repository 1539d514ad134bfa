package io.fairlead.kube.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats tasks on one thread. A bare executor would silently end a task at its first exception. */
public final class Chores implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("clock").factory());

    /** {@code job} says what the task does, to follow "Cannot" in a log line. A run of failures is worth one. */
    public void every(Duration period, String job, Runnable task) {
        AtomicBoolean failing = new AtomicBoolean();
        Runnable guarded = () -> {
            try {
                task.run();
                failing.set(false);
            } catch (RuntimeException | Error failure) {
                if (!failing.getAndSet(true) && !clock.isShutdown()) {
                    LOG.warn("Cannot {}, and will keep trying", job, failure);
                }
            }
        };
        var _ = clock.scheduleWithFixedDelay(guarded, period.toMillis(), period.toMillis(), MILLISECONDS);
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
