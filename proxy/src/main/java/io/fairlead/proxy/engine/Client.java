package io.fairlead.proxy.engine;

import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.model.Rejection;
import io.fairlead.proxy.model.Timeouts;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetSocketAddress;
import java.time.Duration;

/** One accepted connection: who it is, what it came for, and how many bytes are held on its behalf. */
final class Client {
    /** What a connection may hold without being entered in the shared budget, which takes a lock. */
    private static final int ALLOWANCE_BYTES = 2048;

    final Channel channel;
    final InetSocketAddress source;
    final LiveService service;
    final BalancedPort port;
    final Worker worker;
    private long heldBytes;
    private boolean inBudget;
    private boolean draining;
    private boolean evicted;
    private Runnable onEviction = () -> {};

    private Client(Channel channel, InetSocketAddress source, LiveService service, BalancedPort port, Worker worker) {
        this.channel = channel;
        this.source = source;
        this.service = service;
        this.port = port;
        this.worker = worker;
    }

    /** Takes charge of a connection that the Service has admitted. */
    static Client admitted(
            Channel channel, InetSocketAddress source, LiveService service, BalancedPort port, Worker worker) {
        Client client = new Client(channel, source, service, port, worker);
        worker.clients.add(client);
        channel.closeFuture().addListener(_ -> {
            worker.clients.remove(client);
            service.leave();
        });
        return client;
    }

    void serve() {
        if (port.protocol() == Protocol.HTTP) {
            channel.pipeline().addLast(new HttpVersionSniffer(this));
        } else {
            TcpSession.start(this);
        }
    }

    void drain() {
        draining = true;
        channel.pipeline().fireUserEventTriggered(Handlers.Event.DRAIN);
    }

    boolean draining() {
        return draining;
    }

    Timeouts timeouts() {
        return service.engine.limits.timeouts();
    }

    <L> Dispatch<L> newDispatch(Dispatch.Caller<L> caller) {
        return new Dispatch<>(service, port.name(), source.getAddress(), worker.loop, caller);
    }

    /** Dials a pod, and tells it who the client is if the Service asks for the PROXY protocol. */
    Future<Channel> dial(Target target, Duration timeout) {
        Promise<Channel> ready = worker.loop.newPromise();
        ChannelFuture dialled = service.dial(target, worker.loop, timeout);
        dialled.addListener(_ -> {
            if (dialled.isSuccess()) {
                ProxyHeader.introduce(this, dialled.channel());
                ready.setSuccess(dialled.channel());
            } else {
                ready.setFailure(dialled.cause());
            }
        });
        return ready;
    }

    /** Records that more, or fewer, bytes are held. Whoever adds bytes takes them off again. */
    void hold(long changeBytes) {
        heldBytes += changeBytes;
        boolean large = heldBytes > ALLOWANCE_BYTES;
        if (changeBytes != 0 && (large || inBudget)) {
            inBudget = large;
            service.engine
                    .buffers
                    .hold(service.name, this, large ? heldBytes : 0)
                    .forEach(Client::evict);
        }
    }

    /** Tells whatever still holds bytes for this client, even after the client has gone, to let go. */
    private void evict() {
        worker.loop.execute(() -> {
            if (!evicted) {
                evicted = true;
                service.count(Rejection.BUFFER_LIMIT);
                onEviction.run();
                Transport.abort(channel);
            }
        });
    }

    void onEviction(Runnable action) {
        onEviction = action;
    }
}
