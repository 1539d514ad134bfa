package io.fairlead.kube.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles keys one at a time on a thread of its own. A key that is added again while it waits is handled once, and a
 * key whose handling fails is tried again after a second.
 */
public final class WorkQueue<K> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final String job;
    private final Duration pause;
    private final Consumer<K> handler;
    private final LinkedHashSet<K> waiting = new LinkedHashSet<>();
    private final Thread thread;
    private volatile boolean closed;

    /**
     * Makes a queue that has not started.
     *
     * @param job what the handler does, to follow "Cannot" in a log line
     * @param pause the rest after each key, during which repeats pile up and are merged
     */
    public WorkQueue(String job, Duration pause, Consumer<K> handler) {
        this.job = job;
        this.pause = pause;
        this.handler = handler;
        this.thread = Thread.ofPlatform().daemon().name(job).unstarted(this::work);
    }

    /** Until this is called, keys only pile up. */
    public void start() {
        thread.start();
    }

    public synchronized void add(K key) {
        if (waiting.add(key)) {
            notifyAll();
        }
    }

    public synchronized int size() {
        return waiting.size();
    }

    private synchronized K take() throws InterruptedException {
        while (waiting.isEmpty()) {
            wait();
        }
        return waiting.removeFirst();
    }

    private void work() {
        // Keys that failed once go to the back without a rest, so that one bad key holds up no other.
        Set<K> failed = new HashSet<>();
        try {
            while (!closed) {
                K key = take();
                try {
                    handler.accept(key);
                    failed.remove(key);
                    Thread.sleep(pause);
                } catch (RuntimeException failure) {
                    if (failed.isEmpty() && !closed) {
                        LOG.warn("Cannot {}, and will keep trying: {}", job, Text.cause(failure));
                    }
                    failed.add(key);
                    CompletableFuture.delayedExecutor(RETRY.toMillis(), MILLISECONDS)
                            .execute(() -> add(key));
                    Thread.sleep(Math.min(failed.size(), 100));
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
