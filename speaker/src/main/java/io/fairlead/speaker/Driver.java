package io.fairlead.speaker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.cluster.Sink;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.netty.channel.EventLoop;
import java.util.List;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the state machine. Its timers run on a Netty event loop. Frames enter on their capture threads, under a lock,
 * because handing each to the loop would double the time that an answer takes.
 */
final class Driver implements Sink {
    private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

    private final SpeakerMachine machine;
    private final EventLoop loop;
    private @Nullable ScheduledFuture<?> timer;
    private long timerAtMs = Long.MAX_VALUE;

    Driver(SpeakerMachine machine, EventLoop loop) {
        this.machine = machine;
        this.loop = loop;
    }

    private static long nowMs() {
        return System.nanoTime() / 1_000_000;
    }

    synchronized void apply(ObjLongConsumer<SpeakerMachine> event) {
        try {
            event.accept(machine, nowMs());
        } catch (RuntimeException bug) {
            LOG.error("The speaker met a fault in its own logic, and carries on", bug);
        } finally {
            setTimer();
        }
    }

    synchronized <T> T read(Function<SpeakerMachine, T> query) {
        return query.apply(machine);
    }

    private void setTimer() {
        long now = nowMs();
        long due = Math.max(machine.dueMs(), now);
        if (due < timerAtMs && !loop.isShuttingDown()) {
            if (timer != null) {
                timer.cancel(false);
            }
            timerAtMs = due;
            timer = loop.schedule(() -> apply(this::tick), due - now, MILLISECONDS);
        }
    }

    private void tick(SpeakerMachine ticking, long nowMs) {
        timerAtMs = Long.MAX_VALUE;
        ticking.tick(nowMs);
    }

    @Override
    public void showLife(List<Assignment> saved) {
        apply((speaker, _) -> speaker.showLife(saved));
    }

    @Override
    public void assign(Assignment assignment) {
        apply((speaker, now) -> speaker.assign(assignment, now));
    }

    @Override
    public void unassign(Ip address) {
        apply((speaker, _) -> speaker.unassign(address));
    }

    @Override
    public void setPartner(String node, List<Link> links) {
        apply((speaker, now) -> speaker.setPartner(node, links, now));
    }
}
