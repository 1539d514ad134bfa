package io.fairlead.e2e;

import io.fairlead.e2e.lab.Io;
import java.time.Duration;
import java.util.concurrent.FutureTask;

/** Runs a step again and again in the background. Closing it throws what the step threw. */
final class Repeater implements AutoCloseable {
    private final FutureTask<Void> task;
    private volatile boolean closed;

    Repeater(Runnable step) {
        task = new FutureTask<>(() -> {
            while (!closed) {
                step.run();
                Io.pause(Duration.ofMillis(100));
            }
            return null;
        });
        Thread.ofPlatform().daemon().start(task);
    }

    @Override
    public void close() {
        closed = true;
        Io.run(task::get);
    }
}
