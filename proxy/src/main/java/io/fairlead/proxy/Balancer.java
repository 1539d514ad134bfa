package io.fairlead.proxy;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.proxy.core.Dialer;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.relay.RelayWatch;
import io.fairlead.proxy.schedule.BufferBudget;
import io.fairlead.proxy.schedule.ConnectionBudget;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.ServiceReport;
import io.netty.channel.EventLoopGroup;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;

/**
 * The proxy engine. Tell it what to serve with {@link #apply}, as often as that changes. All methods may be called
 * from any thread but the engine's own.
 */
public final class Balancer implements AutoCloseable {
    private final LiveService.Shared shared;
    private final EventLoopGroup loops;
    private final RelayWatch relayWatch;
    private final Map<String, LiveService> services = new ConcurrentSkipListMap<>();
    private final Listeners listeners;

    /** Reaches pods at their addresses, with one thread for each processor. */
    public Balancer(PodObserver observer) {
        this(Limits.DEFAULT, Runtime.getRuntime().availableProcessors(), Dialer.DIRECT, observer);
    }

    public Balancer(Limits limits, int threads, Dialer dialer, PodObserver observer) {
        var connections = new ConnectionBudget(limits.sharedConnections(), limits.reservedConnections());
        shared =
                new LiveService.Shared(limits, dialer, observer, connections, new BufferBudget<>(limits.bufferBytes()));
        loops = Transport.newLoops(threads);
        relayWatch = new RelayWatch(loops.next(), limits.timeouts().relayConnect());
        listeners = new Listeners(loops, relayWatch);
    }

    /** The name of the system's I/O mechanism that is in use. */
    public static String transport() {
        return Transport.EPOLL ? "epoll" : "NIO";
    }

    /** A port that could not be opened. The cause is a {@link java.net.BindException} or another I/O failure. */
    public record BindFailure(String service, BalancedPort port, Throwable cause) {}

    /**
     * Serves exactly these Services from now on. Work under way is never cut off, whether its pod, its port or its
     * Service is gone. A port that cannot be opened holds up no other, and the next call tries it again.
     */
    public synchronized List<BindFailure> apply(Collection<BalancedService> wanted) {
        Set<String> names = wanted.stream().map(BalancedService::name).collect(Collectors.toSet());
        services.values().stream()
                .filter(service -> !names.contains(service.name))
                .forEach(LiveService::retire);
        services.keySet().retainAll(names);
        for (BalancedService spec : wanted) {
            services.computeIfAbsent(spec.name(), _ -> new LiveService(shared, spec))
                    .update(spec);
        }
        shared.connections().shareAmong(services.size());
        relayWatch.watch(
                wanted.stream().flatMap(spec -> spec.relays().ahead().stream()).collect(Collectors.toSet()));
        return listeners.match(services.values());
    }

    /** Opens the port on which other balancers hand over their clients, and returns its address. */
    public InetSocketAddress acceptRelays(InetSocketAddress address) throws IOException {
        return listeners.openRelayPort(address, services);
    }

    /** A snapshot of every Service, by name. */
    public List<ServiceReport> report() {
        return services.values().stream().map(this::reportOn).toList();
    }

    /** A snapshot of one Service, if it is served. */
    public Optional<ServiceReport> report(String name) {
        return Optional.ofNullable(services.get(name)).map(this::reportOn);
    }

    private ServiceReport reportOn(LiveService service) {
        return service.report(listeners.addresses(service));
    }

    /** The bytes now held for slow readers and unfinished requests. */
    public long bufferedBytes() {
        return shared.buffers().heldBytes();
    }

    /** Stops accepting, asks HTTP clients to leave, and waits for the rest. Returns how many are still open. */
    public int drain(Duration patience) throws InterruptedException {
        listeners.closeRelayPort();
        apply(List.of());
        long deadline = System.nanoTime() + patience.toNanos();
        while (shared.connections().total() > 0 && deadline - System.nanoTime() > 0) {
            Thread.sleep(20);
        }
        return shared.connections().total();
    }

    /** Closes every connection at once. */
    @Override
    public void close() {
        loops.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }
}
