package io.fairlead.speaker.state;

import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.model.text.Text;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link NodeState} on a thread that does no I/O, and has it saved. The node's own reports go ahead of the
 * cluster's news, so that a takeover or the end of a lease never waits behind a list of claims.
 */
public final class StateThread implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateThread.class);

    private final NodeState state;
    private final StateFile file;
    private final Executor thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("state").factory());
    private final Queue<Consumer<NodeState>> ownReports = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean unsaved = new AtomicBoolean();
    private final RetriedTask saving = new RetriedTask("save the speaker's state", Duration.ofSeconds(1), this::save);

    public StateThread(NodeState state, StateFile file) {
        this.state = state;
        this.file = file;
        saving.start();
    }

    /** Does not block. */
    public void tell(Consumer<NodeState> news) {
        thread.execute(() -> {
            takeOwnReports();
            apply(news);
        });
    }

    /** Does not block, and goes ahead of all that {@link #tell} has queued. */
    void tellFirst(Consumer<NodeState> report) {
        ownReports.add(report);
        thread.execute(this::takeOwnReports);
    }

    /** Returns the answer once all that was told before has been taken in. */
    <T> T ask(Function<NodeState, T> question) {
        return CompletableFuture.supplyAsync(() -> question.apply(state), answer -> tell(_ -> answer.run()))
                .join();
    }

    /** Returns once all that was told before has been taken in. */
    void catchUp() {
        ask(_ -> true);
    }

    private void takeOwnReports() {
        for (Consumer<NodeState> report = ownReports.poll(); report != null; report = ownReports.poll()) {
            apply(report);
        }
    }

    private void apply(Consumer<NodeState> event) {
        try {
            event.accept(state);
        } catch (RuntimeException bug) {
            LOG.error("The speaker met a fault in its own logic, and carries on", bug);
        }
        if (state.takeUnsaved()) {
            unsaved.set(true);
            saving.request();
        }
    }

    private synchronized void save() {
        if (unsaved.getAndSet(false)) {
            try {
                file.write(ask(NodeState::toSave));
            } catch (RuntimeException failure) {
                unsaved.set(true);
                throw failure;
            }
        }
    }

    /** Saves the last changes. The thread stays, since frames may still bring reports. */
    @Override
    public void close() {
        try {
            catchUp();
            save();
        } catch (UncheckedIOException failure) {
            LOG.warn("Cannot save the speaker's state: {}", Text.cause(failure));
        }
        saving.close();
    }
}
