package io.fairlead.proxy.engine;

import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Protocol;
import io.netty.bootstrap.ChannelFactory;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.ServerChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one socket open for each port. */
final class Listeners {
    private static final int BACKLOG = 4096;

    private record Key(LiveService service, String port, boolean udp, InetSocketAddress address) {}

    private final Engine engine;
    private final Relay relay;
    private final Map<Key, Channel> open = new ConcurrentHashMap<>();
    private volatile @Nullable Channel relayPort;

    Listeners(Engine engine, Relay relay) {
        this.engine = engine;
        this.relay = relay;
    }

    List<Balancer.BindFailure> match(Collection<LiveService> services) {
        Map<Key, BalancedPort> wanted = new LinkedHashMap<>();
        for (LiveService service : services) {
            for (BalancedPort port : service.spec().ports()) {
                wanted.put(new Key(service, port.name(), port.protocol() == Protocol.UDP, port.listen()), port);
            }
        }
        // Closing comes first, because a port may be passing from one Service to another.
        open.forEach((key, channel) -> {
            if (!wanted.containsKey(key)) {
                open.remove(key);
                channel.close().awaitUninterruptibly();
                engine.drain(key.service(), key.port());
            }
        });
        List<Balancer.BindFailure> failures = new ArrayList<>();
        wanted.forEach((key, port) -> {
            if (!open.containsKey(key)) {
                ChannelFuture bound = bind(key).awaitUninterruptibly();
                if (bound.isSuccess()) {
                    open.put(key, bound.channel());
                } else {
                    failures.add(new Balancer.BindFailure(key.service().name, port, bound.cause()));
                }
            }
        });
        return failures;
    }

    Map<String, InetSocketAddress> addresses(LiveService service) {
        Map<String, InetSocketAddress> addresses = new TreeMap<>();
        open.forEach((key, channel) -> {
            if (key.service() == service) {
                addresses.put(key.port(), (InetSocketAddress) channel.localAddress());
            }
        });
        return addresses;
    }

    InetSocketAddress openRelayPort(InetSocketAddress address, Map<String, LiveService> services) throws IOException {
        ChannelFuture bound = listen(address, accepted -> RelayIntake.start(accepted, engine, services))
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("port " + address.getPort() + ": " + Transport.describe(bound.cause()));
        }
        Channel channel = bound.channel();
        relayPort = channel;
        return (InetSocketAddress) channel.localAddress();
    }

    void closeRelayPort() {
        Channel channel = relayPort;
        if (channel != null) {
            channel.close().awaitUninterruptibly();
        }
    }

    private ChannelFuture bind(Key key) {
        if (key.udp()) {
            Worker worker = engine.nextWorker();
            return Transport.datagrams(worker.loop, new UdpListener(key.service(), key.port(), relay))
                    .bind(key.address());
        }
        return listen(key.address(), accepted -> accept(accepted, key.service(), key.port()));
    }

    private void accept(Channel channel, LiveService service, String portName) {
        Worker worker = service.options().limited() ? engine.firstWorker() : engine.nextWorker();
        BalancedPort port = service.port(portName);
        if (port == null
                || !(channel.remoteAddress() instanceof InetSocketAddress source)
                || !service.admit(source.getAddress(), false)) {
            worker.adopt(channel, () -> Transport.abort(channel));
            return;
        }
        worker.adopt(channel, () -> {
            if (channel.isOpen()) {
                relay.forwardOrServe(Client.admitted(channel, source, service, port, worker));
            } else {
                service.leave();
            }
        });
    }

    /** The bootstrap's own acceptor is passed by, because it cannot choose a loop by Service. */
    private ChannelFuture listen(InetSocketAddress address, Consumer<Channel> onAccept) {
        ChannelFactory<ServerChannel> sockets = Transport::newServerChannel;
        return new ServerBootstrap()
                .group(engine.nextWorker().loop)
                .channelFactory(sockets)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .handler(new ChannelInboundHandlerAdapter() {
                    @Override
                    public void channelRead(ChannelHandlerContext context, Object accepted) {
                        Transport.tune((Channel) accepted);
                        onAccept.accept((Channel) accepted);
                    }
                })
                .childHandler(Handlers.NOTHING)
                .bind(address);
    }
}
