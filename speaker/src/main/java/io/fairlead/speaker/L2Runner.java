package io.fairlead.speaker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.speaker.l2.SpeakerMachine;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the {@link SpeakerMachine}. Its timers have a thread of their own. Frames enter on their capture threads, under a lock,
 * because handing each to that thread would double the time that an answer takes.
 */
final class L2Runner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(L2Runner.class);

    private final SpeakerMachine machine;
    private final Thread timers = Thread.ofPlatform().daemon().name("speaker").unstarted(this::keepTime);
    private long wakeAtMs = Long.MIN_VALUE;

    L2Runner(SpeakerMachine machine) {
        this.machine = machine;
    }

    void start() {
        timers.start();
    }

    static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    synchronized void apply(ObjLongConsumer<SpeakerMachine> event) {
        try {
            event.accept(machine, nowMs());
        } catch (RuntimeException bug) {
            LOG.error("The speaker met a fault in its own logic, and carries on", bug);
        }
        if (machine.dueMs() < wakeAtMs) {
            LockSupport.unpark(timers);
        }
    }

    synchronized <T> T read(Function<SpeakerMachine, T> query) {
        return query.apply(machine);
    }

    private void keepTime() {
        while (!timers.isInterrupted()) {
            LockSupport.parkNanos(MILLISECONDS.toNanos(tick()) - System.nanoTime());
        }
    }

    /** Returns when to tick again. */
    private synchronized long tick() {
        wakeAtMs = Long.MIN_VALUE;
        if (machine.dueMs() <= nowMs()) {
            apply(SpeakerMachine::tick);
        }
        wakeAtMs = Math.max(machine.dueMs(), nowMs());
        return wakeAtMs;
    }

    @Override
    public void close() {
        timers.interrupt();
    }
}
