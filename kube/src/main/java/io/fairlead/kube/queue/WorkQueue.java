package io.fairlead.kube.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles keys one at a time on a thread of its own. A key that is added again while it waits is handled once, and a
 * key whose handling fails is tried again, with back-off.
 */
public final class WorkQueue<K> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);

    private record Failure(int inARow, String cause) {}

    private final String job;
    private final Duration pause;
    private final Consumer<K> handler;
    private final LinkedHashSet<K> waiting = new LinkedHashSet<>();
    private final Map<K, Failure> failing = new HashMap<>();
    private final Set<K> awaitingRetry = ConcurrentHashMap.newKeySet();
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

    /** For a key that must not wait behind the others. */
    public synchronized void addFirst(K key) {
        waiting.addFirst(key);
        notifyAll();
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
        try {
            while (!closed) {
                K key = take();
                try {
                    handler.accept(key);
                    failing.remove(key);
                    Thread.sleep(pause);
                } catch (RuntimeException failure) {
                    retry(key, Text.cause(failure));
                    // One bad key holds up no other, and an outage is met with ten tries a second at most.
                    Thread.sleep(Math.min(failing.size(), 100));
                }
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    private void retry(K key, String cause) {
        // An outage fails every key alike, and is worth one line.
        if (!closed && failing.values().stream().noneMatch(other -> other.cause.equals(cause))) {
            LOG.warn("Cannot {}, and will keep trying: {}", job, cause);
        }
        int inARow = failing.merge(key, new Failure(1, cause), (old, _) -> new Failure(old.inARow + 1, cause)).inARow;
        if (awaitingRetry.add(key)) {
            CompletableFuture.delayedExecutor(Backoff.after(inARow).toMillis(), MILLISECONDS)
                    .execute(() -> {
                        awaitingRetry.remove(key);
                        add(key);
                    });
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
    }
}
