package io.fairlead.proxy;

import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.relay.Handover;
import io.fairlead.proxy.relay.RelayIntake;
import io.fairlead.proxy.relay.RelayWatch;
import io.fairlead.proxy.udp.UdpListener;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Keeps one socket open for each port, and gives each connection to a worker. */
final class Listeners {
    private record Key(LiveService service, String port, boolean udp, InetSocketAddress address) {
        static Key of(LiveService service, BalancedPort port) {
            return new Key(service, port.name(), port.protocol() == Protocol.UDP, port.listen());
        }
    }

    private final RelayWatch relayWatch;
    private final List<Worker> workers = new ArrayList<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final Map<Key, Channel> open = new ConcurrentHashMap<>();
    private final List<Channel> relayPorts = new CopyOnWriteArrayList<>();

    Listeners(EventLoopGroup loops, RelayWatch relayWatch) {
        this.relayWatch = relayWatch;
        loops.forEach(loop -> workers.add(new Worker((EventLoop) loop)));
    }

    List<Balancer.BindFailure> match(Collection<LiveService> services) {
        Map<Key, BalancedPort> wanted = new LinkedHashMap<>();
        for (LiveService service : services) {
            for (BalancedPort port : service.spec().ports()) {
                wanted.put(Key.of(service, port), port);
            }
        }
        // Closing comes first, because a port may be passing from one Service to another.
        open.forEach((key, channel) -> {
            if (!wanted.containsKey(key)) {
                open.remove(key);
                channel.close().awaitUninterruptibly();
                workers.forEach(worker -> worker.drain(key.service(), key.port()));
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
        for (BalancedPort port : service.spec().ports()) {
            Channel channel = open.get(Key.of(service, port));
            if (channel != null) {
                addresses.put(port.name(), (InetSocketAddress) channel.localAddress());
            }
        }
        return addresses;
    }

    InetSocketAddress openRelayPort(InetSocketAddress address, Map<String, LiveService> services) throws IOException {
        Worker worker = countingWorker();
        Consumer<Client> serve = client -> worker.serve(worker.enrol(client));
        Consumer<Channel> intake = relay -> worker.adopt(relay, () -> new RelayIntake(services, serve).start(relay));
        ChannelFuture bound =
                Transport.listen(address, nextWorker().loop, intake).awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException("port " + address.getPort() + ": " + Transport.describe(bound.cause()));
        }
        relayPorts.add(bound.channel());
        return (InetSocketAddress) bound.channel().localAddress();
    }

    void closeRelayPort() {
        relayPorts.forEach(port -> port.close().awaitUninterruptibly());
    }

    private ChannelFuture bind(Key key) {
        EventLoop loop = nextWorker().loop;
        return key.udp()
                ? Transport.listenForDatagrams(
                        key.address(), loop, new UdpListener(key.service(), key.port(), relayWatch))
                : Transport.listen(key.address(), loop, accepted -> accept(accepted, key.service(), key.port()));
    }

    private void accept(Channel channel, LiveService service, String portName) {
        Worker worker = service.options().limited() ? countingWorker() : nextWorker();
        BalancedPort port = service.port(portName);
        if (port == null
                || !(channel.remoteAddress() instanceof InetSocketAddress source)
                || !service.admit(source.getAddress(), false)) {
            worker.adopt(channel, () -> Transport.abort(channel));
            return;
        }
        worker.adopt(channel, () -> {
            if (!channel.isOpen()) {
                service.leave();
                return;
            }
            Client client = worker.enrol(new Client(channel, source, service, port));
            if (relayWatch.of(service).isEmpty()) {
                worker.serve(client);
            } else {
                new Handover(client, relayWatch, () -> worker.serve(client)).start();
            }
        });
    }

    /**
     * Serves all Services that have a concurrency limit. One thread knows all their idle connections, so a pod that
     * takes one connection at a time is never kept waiting by an idle one from another thread.
     */
    private Worker countingWorker() {
        return workers.getFirst();
    }

    private Worker nextWorker() {
        return workers.get(Math.floorMod(turn.getAndIncrement(), workers.size()));
    }
}
