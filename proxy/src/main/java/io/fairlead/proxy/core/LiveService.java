package io.fairlead.proxy.core;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.meter.Meter;
import io.fairlead.proxy.schedule.BufferBudget;
import io.fairlead.proxy.schedule.ConnectionBudget;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Scheduler;
import io.fairlead.proxy.schedule.ServiceReport;
import io.fairlead.proxy.schedule.Target;
import io.fairlead.proxy.schedule.Timeouts;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Service at work: its scheduler, its counters, and the search for pods that have come back. */
public final class LiveService {
    private static final Logger log = LoggerFactory.getLogger(LiveService.class);
    private static final Duration PROBE_INTERVAL = Duration.ofSeconds(1);
    private static final Duration UDP_PAUSE = Duration.ofSeconds(5);

    /** What all Services have in common. */
    public record Shared(
            Limits limits,
            Dialer dialer,
            PodObserver observer,
            ConnectionBudget connections,
            BufferBudget<Client> buffers) {}

    public final String name;
    public final Timeouts timeouts;
    public final Meter meter = new Meter();
    private final Shared shared;
    final Scheduler<Dispatch<?>> scheduler;
    private final Map<Rejection, Long> rejected = new ConcurrentHashMap<>();
    private final Set<Target> probed = ConcurrentHashMap.newKeySet();
    private volatile BalancedService spec;
    private volatile boolean listening = true;

    public LiveService(Shared shared, BalancedService spec) {
        this.shared = shared;
        this.name = spec.name();
        this.spec = spec;
        timeouts = shared.limits().timeouts();
        scheduler = new Scheduler<>(spec.policy(), shared.limits().queueLength());
    }

    public BalancedService spec() {
        return spec;
    }

    public BalanceOptions options() {
        return spec.policy().options();
    }

    public @Nullable BalancedPort port(String portName) {
        for (BalancedPort port : spec.ports()) {
            if (port.name().equals(portName)) {
                return port;
            }
        }
        return null;
    }

    public void update(BalancedService changed) {
        spec = changed;
        Dispatch.wake(scheduler.update(changed.policy(), changed.ports(), System.nanoTime()));
    }

    public void retire() {
        listening = false;
    }

    /** Checks the source ranges, unless a relay has, and takes a place in the connection budget. */
    public boolean admit(InetAddress source, boolean vouchedFor) {
        if (!vouchedFor && !spec.policy().admits(source)) {
            count(Rejection.SOURCE_RANGE);
            return false;
        }
        if (!shared.connections().tryOpen(name)) {
            count(Rejection.CONNECTION_LIMIT);
            return false;
        }
        return true;
    }

    /** Whether {@link #admit} would find a place now. */
    public boolean hasRoom() {
        return shared.connections().hasRoom(name);
    }

    /** Gives back what {@link #admit} took. */
    public void leave() {
        shared.connections().closed(name);
    }

    /** Records what a client holds in the budget of all Services, and returns the clients that must make room. */
    List<Client> hold(Client client, long bytes) {
        return shared.buffers().hold(name, client, bytes);
    }

    /** Returns whether the budget lends a window so many bytes more. Whoever borrows them repays them. */
    public boolean borrow(long bytes) {
        return shared.buffers().lend(bytes);
    }

    public void repay(long bytes) {
        shared.buffers().takeBack(bytes);
    }

    /** Whether windows should give back what they have borrowed. */
    public boolean isShortOfMemory() {
        return shared.buffers().isShort();
    }

    public int room(Target target) {
        return scheduler.room(target);
    }

    public void count(Rejection why) {
        rejected.merge(why, 1L, Long::sum);
    }

    ChannelFuture dial(Target target, EventLoop loop, Duration timeout) {
        return shared.dialer().dial(name, target.backend, loop, timeout);
    }

    void foundUnreachable(Target target, Throwable cause, EventLoop loop) {
        if (mark(target, false)) {
            log.warn("{}: skipping pod {}: {}", name, target.backend.describe(), Transport.describe(cause));
            shared.observer().unreachable(name, target.backend, cause);
            probeLater(target, loop);
        }
    }

    void foundReachable(Target target) {
        if (!target.reachable() && mark(target, true)) {
            log.info("{}: using pod {} again", name, target.backend.describe());
            shared.observer().reachable(name, target.backend);
        }
    }

    private boolean mark(Target target, boolean reachable) {
        var marked = scheduler.mark(target, reachable, System.nanoTime());
        Dispatch.wake(marked.settled());
        return marked.changed();
    }

    private void probeLater(Target target, EventLoop loop) {
        BalancedPort port = port(target.port);
        boolean udp = port != null && port.protocol() == Protocol.UDP;
        if (probed.add(target)) {
            loop.schedule(() -> probe(target, udp, loop), (udp ? UDP_PAUSE : PROBE_INTERVAL).toNanos(), NANOSECONDS);
        }
    }

    private void probe(Target target, boolean udp, EventLoop loop) {
        probed.remove(target);
        if (!listening || !target.inUse() || target.reachable()) {
            return;
        }
        if (udp) {
            // UDP has no harmless probe, so the next flow is the test.
            foundReachable(target);
            return;
        }
        ChannelFuture dialled = dial(target, loop, timeouts.connect());
        dialled.addListener(_ -> {
            if (dialled.isSuccess()) {
                dialled.channel().close().addListener(_ -> foundReachable(target));
            } else if (!loop.isShuttingDown()) {
                probeLater(target, loop);
            }
        });
    }

    public ServiceReport report(Map<String, InetSocketAddress> addresses) {
        Map<Rejection, Long> counts = new EnumMap<>(Rejection.class);
        for (Rejection why : Rejection.values()) {
            counts.put(why, rejected.getOrDefault(why, 0L));
        }
        return new ServiceReport(
                name,
                addresses,
                shared.connections().open(name),
                scheduler.queued(),
                counts,
                scheduler.report(),
                meter.read());
    }
}
