package io.fairlead.speaker.dhcp;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.link.LinkCaptures;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the {@link DhcpLeaseScheduler} on the clock and the wire. It has no thread and no capture until there is a lease. */
public final class DhcpRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DhcpRunner.class);

    /** How soon a change of the links, or of the clock, is noticed. */
    private static final long LONGEST_REST_MS = 1_000;

    private final Supplier<List<Link>> links;
    private final Consumer<DhcpNews> listener;
    private final DhcpLeaseScheduler leases;
    private final RetriedTask work = new RetriedTask("run the DHCP client", Duration.ZERO, this::work);
    /** A capture takes no port, so the node's own client is not disturbed. */
    private final LinkCaptures captures = new LinkCaptures("DHCP", DhcpCodec.FILTER, 1 << 18, this::captured);

    private final Map<Ip, DhcpDuty> duties = new ConcurrentHashMap<>();
    private final Map<String, DhcpLeaseReport> toldReports = new HashMap<>();
    private Map<Ip, Boolean> toldHolds = Map.of();
    private volatile Set<Ip> beingAskedFor = Set.of();

    /** The listener hears of each change, and must not block. */
    public DhcpRunner(String node, Supplier<List<Link>> links, Consumer<DhcpNews> listener) {
        this.links = links;
        this.listener = listener;
        leases = new DhcpLeaseScheduler(node, new SecureRandom());
        work.start();
    }

    /** The listener has heard how the lease stands by the time that this returns. */
    public synchronized void set(String name, DhcpLeaseSpec spec, @Nullable DhcpLeaseStatus status) {
        long now = System.currentTimeMillis();
        try {
            leases.set(name, spec, status, now);
        } catch (RuntimeException unreadable) {
            LOG.warn("Passing over DHCPLease {}: {}", name, Text.cause(unreadable));
        }
        tell(leases.news(List.of(name), now));
        work.request();
    }

    public synchronized void remove(String name) {
        leases.remove(name);
        toldReports.remove(name);
        work.request();
    }

    public void setDuty(Ip address, @Nullable DhcpDuty duty) {
        duties.compute(address, (_, _) -> duty);
        work.request();
    }

    /** Returns how the leases that this node keeps stand. */
    public synchronized List<DhcpLeaseStatus> kept() {
        return toldReports.values().stream()
                .filter(DhcpLeaseReport::keeps)
                .map(DhcpLeaseReport::status)
                .toList();
    }

    /** Returns whether a server is being asked for the address afresh, and so must get no reply to a ping. It takes no lock. */
    public boolean isAskingFor(Ip address) {
        return beingAskedFor.contains(address);
    }

    private void captured(String link, byte[] frame) {
        DhcpCodec.decode(frame).ifPresent(reply -> received(link, reply));
    }

    private synchronized void received(String link, Reply reply) {
        leases.received(link, reply, System.currentTimeMillis());
        work.request();
    }

    private void work() {
        long restMs = LONGEST_REST_MS;
        try {
            captures.follow(assign());
            restMs = tick();
        } catch (RuntimeException bug) {
            LOG.error("The DHCP client met a fault in its own logic, and carries on", bug);
        }
        if (restMs != DhcpLeaseClient.NEVER) {
            work.requestAfter(Duration.ofMillis(restMs));
        }
    }

    /** Returns the links that are needed. */
    private synchronized Set<Link> assign() {
        return leases.assign(duties::get, links.get(), System.currentTimeMillis());
    }

    /** Returns how long to rest. */
    private synchronized long tick() {
        long now = System.currentTimeMillis();
        beingAskedFor = leases.beingAskedFor(now);
        for (DhcpLeaseScheduler.Outgoing each : leases.tick(now)) {
            captures.send(
                    each.link().name(),
                    DhcpCodec.encode(each.query(), each.link().mac()));
        }
        List<String> names = leases.names();
        tell(leases.news(names, now));
        return names.isEmpty() ? DhcpLeaseClient.NEVER : Math.clamp(leases.dueMs(now) - now, 1, LONGEST_REST_MS);
    }

    /** Passes on what has changed. */
    private void tell(DhcpNews news) {
        Map<String, DhcpLeaseReport> changed = new HashMap<>();
        news.reports().forEach((name, fresh) -> {
            DhcpLeaseReport before = toldReports.put(name, fresh);
            if (!fresh.equals(before)) {
                changed.put(name, fresh);
                if (fresh.keeps() && before != null) {
                    logChange(name, before.status(), fresh.status());
                }
            }
        });
        if (!changed.isEmpty() || !news.holds().equals(toldHolds)) {
            toldHolds = news.holds();
            listener.accept(new DhcpNews(toldHolds, changed));
        }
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
        work.close();
        captures.close();
    }
}
