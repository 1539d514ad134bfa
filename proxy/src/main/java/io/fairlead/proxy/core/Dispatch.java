package io.fairlead.proxy.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Scheduler;
import io.fairlead.proxy.schedule.Target;
import io.fairlead.proxy.schedule.Ticket;
import io.fairlead.proxy.schedule.Verdict;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds a pod for one connection, flow or request: waits its turn, connects, and tries another pod if that fails.
 * Nothing is sent until a pod has accepted, so trying another is always safe.
 *
 * @param <L> the link to the pod
 */
public final class Dispatch<L> {
    /** The protocol's part. All calls are on the caller's loop, and may come before {@link #start} returns. */
    public interface Caller<L> {
        Future<L> connect(Target target, Duration timeout);

        void connected(L link);

        void rejected(Rejection why);
    }

    private enum State {
        /** It is about to ask, or the caller has its link. */
        IDLE,
        QUEUED,
        CONNECTING,
        /** The caller finished while a dial was under way. */
        ABANDONED,
        FINISHED
    }

    private final LiveService service;
    private final EventLoop loop;
    private final Caller<L> caller;
    private final Consumer<L> discard;
    private final Ticket<Dispatch<?>> ticket;
    private @Nullable Future<?> queueTimer;
    private State state = State.IDLE;

    /** {@code discard} gets a link that came after the caller had finished. */
    public Dispatch(
            LiveService service,
            String port,
            InetAddress client,
            EventLoop loop,
            Caller<L> caller,
            Consumer<L> discard) {
        this.service = service;
        this.loop = loop;
        this.caller = caller;
        this.discard = discard;
        ticket = new Ticket<>(this, port, client);
    }

    static void wake(List<Scheduler.Settled<Dispatch<?>>> settled) {
        for (int i = 0; i < settled.size(); i++) {
            Dispatch<?> dispatch = settled.get(i).owner();
            Verdict verdict = settled.get(i).verdict();
            if (!dispatch.loop.isShuttingDown()) {
                dispatch.loop.execute(() -> dispatch.follow(verdict));
            }
        }
    }

    public void start() {
        follow(service.scheduler.request(ticket, System.nanoTime()));
    }

    /** Waits for a place on the pod to which the caller already has a link. */
    public void startOn(Target target) {
        ticket.insistOn(target);
        start();
    }

    public boolean waiting() {
        return state == State.QUEUED;
    }

    /** Leaves the queue, or frees the place on the pod. A dial under way keeps the place until it has ended. */
    public void finish() {
        if (queueTimer != null) {
            queueTimer.cancel(false);
        }
        if (state == State.CONNECTING) {
            state = State.ABANDONED;
        } else if (state != State.ABANDONED) {
            state = State.FINISHED;
            wake(service.scheduler.release(ticket, System.nanoTime()));
        }
    }

    /** Marks the pod, and asks for another. */
    public void tryAnother(Target failed, Throwable cause) {
        service.foundUnreachable(failed, cause, loop);
        wake(service.scheduler.giveBack(ticket, System.nanoTime()));
        if (state != State.FINISHED) {
            start();
        }
    }

    /** Keeps the place on the pod, and gets another link to it. */
    public void reconnect(Target target) {
        if (state != State.FINISHED) {
            connect(target, false);
        }
    }

    private void follow(Verdict verdict) {
        if (state == State.FINISHED) {
            return;
        }
        switch (verdict) {
            case Verdict.Granted(Target target, boolean lastChance) -> connect(target, lastChance);
            case Verdict.Rejected(Rejection why) -> reject(why);
            case Verdict.Queued() -> {
                state = State.QUEUED;
                if (queueTimer == null || queueTimer.isDone()) {
                    queueTimer = loop.schedule(
                            this::timeOut, service.options().queueTimeout().toNanos(), NANOSECONDS);
                }
            }
        }
    }

    private void timeOut() {
        if (waiting()) {
            reject(Rejection.QUEUE_TIMEOUT);
        }
    }

    private void reject(Rejection why) {
        finish();
        service.count(why);
        caller.rejected(why);
    }

    private void connect(Target target, boolean lastChance) {

        state = State.CONNECTING;
        Future<L> link =
                caller.connect(target, lastChance ? service.timeouts.lastConnect() : service.timeouts.connect());
        if (link.isDone()) {
            arrived(target, link);
        } else {
            link.addListener(_ -> {
                if (link.isSuccess()) {
                    service.foundReachable(target);
                }
                arrived(target, link);
            });
        }
    }

    private void arrived(Target target, Future<L> link) {
        state = state == State.ABANDONED ? State.FINISHED : State.IDLE;
        if (Blame.isOwn(link.cause())) {
            if (state == State.FINISHED) {
                finish();
            } else {
                reject(Rejection.BALANCER_FAILED);
            }
        } else if (!link.isSuccess()) {
            if (!loop.isShuttingDown()) {
                tryAnother(target, link.cause());
            }
        } else if (state == State.FINISHED) {
            discard.accept(link.getNow());
            finish();
        } else {
            caller.connected(link.getNow());
        }
    }
}
