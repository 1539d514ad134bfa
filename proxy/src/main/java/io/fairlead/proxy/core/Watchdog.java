package io.fairlead.proxy.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A deadline that is cheap to move. Its timer is set again only when it fires, or when the deadline comes nearer. */
public final class Watchdog {
    private final EventExecutor loop;
    private final Runnable onExpiry;
    private @Nullable Future<?> timer;
    private long deadlineNanos;
    private long timerNanos;
    private boolean stopped;

    public Watchdog(EventExecutor loop, Runnable onExpiry) {
        this.loop = loop;
        this.onExpiry = onExpiry;
    }

    public void expireIn(Duration delay) {
        deadlineNanos = System.nanoTime() + delay.toNanos();
        if (timer == null || deadlineNanos - timerNanos < 0) {
            setTimer();
        }
    }

    /** For good: later deadlines are ignored. */
    public void stop() {
        stopped = true;
        setTimer();
    }

    private void setTimer() {
        if (timer != null) {
            timer.cancel(false);
        }
        timerNanos = deadlineNanos;
        timer = stopped ? null : loop.schedule(this::check, deadlineNanos - System.nanoTime(), NANOSECONDS);
    }

    private void check() {
        timer = null;
        if (deadlineNanos - System.nanoTime() > 0) {
            setTimer();
        } else {
            onExpiry.run();
        }
    }
}
