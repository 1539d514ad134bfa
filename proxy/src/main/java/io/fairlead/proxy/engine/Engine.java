package io.fairlead.proxy.engine;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.proxy.model.Limits;
import io.fairlead.proxy.schedule.BufferBudget;
import io.fairlead.proxy.schedule.ConnectionBudget;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The threads and budgets that all Services share. */
final class Engine {
    final Limits limits;
    final Dialer dialer;
    final PodObserver observer;
    final ConnectionBudget connections;
    final BufferBudget<Client> buffers;
    private final EventLoopGroup loops;
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();

    Engine(Limits limits, int threads, Dialer dialer, PodObserver observer) {
        this.limits = limits;
        this.dialer = dialer;
        this.observer = observer;
        connections = new ConnectionBudget(limits.sharedConnections(), limits.reservedConnections());
        buffers = new BufferBudget<>(limits.bufferBytes());
        loops = new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory("balancer"), Transport.ioHandlers());
        loops.forEach(loop -> workers.add(new Worker((EventLoop) loop)));
    }

    /**
     * Serves all Services that have a concurrency limit. One thread has one pool of idle connections, so a pod that
     * takes one connection at a time is never kept waiting by an idle one from another thread.
     */
    Worker firstWorker() {
        return workers.getFirst();
    }

    Worker nextWorker() {
        return workers.get(Math.floorMod(turn.getAndIncrement(), workers.size()));
    }

    void drain(LiveService service, String port) {
        workers.forEach(worker -> worker.drain(service, port));
    }

    void close() {
        loops.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }
}
