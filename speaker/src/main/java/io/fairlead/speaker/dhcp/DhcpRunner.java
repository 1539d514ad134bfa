package io.fairlead.speaker.dhcp;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link DhcpLeaseScheduler} on the clock and the wire. It has no thread and no capture until there is a lease. */
public final class DhcpRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DhcpRunner.class);

    /** How soon a change of the links, or of the clock, is noticed. */
    private static final long LONGEST_REST_MS = 1_000;

    private record Seen(DhcpLeaseStatus status, boolean keeps, boolean reports) {}

    public final LeaseGate gate;
    private final String node;
    private final Predicate<Ip> answers;
    private final Predicate<Ip> routed;
    private final Supplier<List<Link>> links;
    private final Consumer<String> changed;
    private final DhcpLeaseScheduler desk;
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("dhcp").factory(), new ThreadPoolExecutor.DiscardPolicy());
    private final AtomicBoolean woken = new AtomicBoolean();
    private final Map<String, DhcpLink> open = new ConcurrentHashMap<>();
    private final Set<String> unopenable = new HashSet<>();
    private Map<String, Seen> lastSeen = Map.of();
    private volatile Set<Ip> leased = Set.of();
    private volatile Set<Ip> beingReclaimed = Set.of();
    private @Nullable Future<?> timer;

    /** @param changed takes the name of a lease that there is news of */
    public DhcpRunner(
            String node,
            Sink speaker,
            Predicate<Ip> answers,
            Predicate<Ip> routed,
            Supplier<List<Link>> links,
            Consumer<String> changed) {
        this.node = node;
        this.answers = answers;
        this.routed = routed;
        this.links = links;
        this.changed = changed;
        desk = new DhcpLeaseScheduler(node, new SecureRandom());
        gate = new LeaseGate(node, speaker, this::wakeFor);
        thread.setRemoveOnCancelPolicy(true);
    }

    public synchronized void set(String name, DhcpLeaseSpec spec, @Nullable DhcpLeaseStatus status) {
        desk.set(name, spec, status, System.currentTimeMillis());
        gate.withhold(desk.withheld(System.currentTimeMillis()));
        wake();
    }

    public synchronized void remove(String name) {
        desk.remove(name);
        wake();
    }

    public synchronized <T> Optional<T> read(String name, BiFunction<DhcpLeaseSpec, DhcpLeaseStatus, T> reader) {
        return Optional.ofNullable(desk.clients().get(name))
                .map(client -> reader.apply(client.spec(), client.status(node)));
    }

    /** Empty unless this node has something to write over the stored status. */
    public synchronized Optional<DhcpLeaseStatus> reportOn(String name, @Nullable DhcpLeaseStatus stored) {
        return Optional.ofNullable(desk.clients().get(name))
                .flatMap(client -> client.report(node, stored, System.currentTimeMillis()));
    }

    /** How the leases that this node keeps stand. */
    public synchronized List<DhcpLeaseStatus> kept() {
        return lastSeen.values().stream().filter(Seen::keeps).map(Seen::status).toList();
    }

    public boolean isReclaiming(Ip address) {
        return beingReclaimed.contains(address);
    }

    private synchronized void received(String link, Reply reply) {
        desk.received(link, reply, System.currentTimeMillis());
        wake();
    }

    /** Takes no lock, so the speaker may call it under its own. */
    public void wakeFor(Ip address) {
        if (leased.contains(address)) {
            wake();
        }
    }

    private void wake() {
        if (!woken.getAndSet(true)) {
            thread.execute(this::work);
        }
    }

    private void work() {
        woken.set(false);
        long restMs = LONGEST_REST_MS;
        try {
            openOnly(assign());
            restMs = tick();
        } catch (RuntimeException bug) {
            LOG.error("The DHCP client met a fault in its own logic, and carries on", bug);
        }
        if (timer != null) {
            timer.cancel(false);
        }
        timer = restMs == DhcpLeaseClient.NEVER ? null : thread.schedule(this::wake, restMs, MILLISECONDS);
    }

    /** Returns the links that are needed, by name. */
    private synchronized Map<String, Link> assign() {
        leased = desk.clients().values().stream()
                .flatMap(client -> client.address().stream())
                .collect(toSet());
        desk.assign(gate::claim, answers, routed, links.get(), System.currentTimeMillis());
        return desk.clients().values().stream()
                .flatMap(client -> client.post().stream())
                .map(DhcpPart::link)
                .collect(toMap(Link::name, link -> link, (one, _) -> one));
    }

    /** Outside the lock, which a capture's thread needs in order to finish. */
    private void openOnly(Map<String, Link> needed) {
        open.forEach((name, old) -> {
            Link link = needed.get(name);
            if (link == null || !old.stillServes(link)) {
                open.remove(name);
                old.close();
            }
        });
        for (Link link : needed.values()) {
            try {
                if (!open.containsKey(link.name())) {
                    open.put(link.name(), new DhcpLink(link, reply -> received(link.name(), reply)));
                    unopenable.remove(link.name());
                }
            } catch (IOException failure) {
                if (unopenable.add(link.name())) {
                    LOG.warn("Cannot capture DHCP on {}: {}", link.name(), Text.cause(failure));
                }
            }
        }
    }

    /** Returns how long to rest. */
    private synchronized long tick() {
        long now = System.currentTimeMillis();
        beingReclaimed = desk.beingReclaimed();
        for (DhcpLeaseScheduler.Outgoing each : desk.tick(now)) {
            Optional.ofNullable(open.get(each.link().name())).ifPresent(link -> link.send(each.query()));
        }
        gate.withhold(desk.withheld(now));
        Map<String, Seen> seen = new HashMap<>();
        desk.clients().forEach((name, client) -> {
            Seen fresh = new Seen(
                    client.status(node), client.post().filter(DhcpPart::keeps).isPresent(), client.hasAReport(now));
            Seen before = lastSeen.get(name);
            seen.put(name, fresh);
            if (!fresh.equals(before)) {
                changed.accept(name);
                if (fresh.keeps && before != null) {
                    logChange(name, before.status, fresh.status);
                }
            }
        });
        lastSeen = seen;
        return seen.isEmpty() ? DhcpLeaseClient.NEVER : Math.clamp(desk.dueMs(now) - now, 1, LONGEST_REST_MS);
    }

    private static void logChange(String name, DhcpLeaseStatus before, DhcpLeaseStatus after) {
        DhcpLeaseStatus.Grant grant = after.grant();
        if (before.state() == after.state() || grant == null) {
            return;
        }
        if (after.state() == DhcpLeaseStatus.State.Bound) {
            LOG.info("{}: leased for {} from {}", grant.address(), name, grant.server());
        } else if (before.state() == DhcpLeaseStatus.State.Bound) {
            LOG.info(
                    "{}: the lease for {} has ended: {}",
                    grant.address(),
                    name,
                    requireNonNullElse(after.loss(), after.state()));
        }
    }

    /** Leases are not given back: the node goes on forwarding, and the next run or a standby renews them. */
    @Override
    public void close() {
        thread.shutdownNow();
        open.values().forEach(DhcpLink::close);
    }
}
