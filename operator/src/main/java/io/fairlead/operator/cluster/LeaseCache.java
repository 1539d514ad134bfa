package io.fairlead.operator.cluster;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DHCPLeases that there are, and those that Services want. */
public final class LeaseCache {
    /** What was decided for one life of a Service. The wish is null if it wants no lease. */
    public record Decision(String uid, @Nullable LeaseWish wish) {}

    private final Map<String, LanLease> byName = new ConcurrentHashMap<>();
    private final Map<String, Decision> decisions = new ConcurrentHashMap<>();
    private final Map<String, Instant> surveysSeenAt = new ConcurrentHashMap<>();
    private final PoolCache pools;
    private final Consumer<Job> jobs;
    private final Wakeups wakeups;

    LeaseCache(PoolCache pools, Wakeups wakeups, Consumer<Job> jobs) {
        this.pools = pools;
        this.wakeups = wakeups;
        this.jobs = jobs;
    }

    /** Whoever creates a lease tells it here at once, so that the pool's limit counts it. */
    public synchronized void changed(DHCPLease resource) {
        ObjectMeta meta = resource.getMetadata();
        if (resource.getSpec().owner() == null) {
            surveysSeenAt.putIfAbsent(meta.getName(), Instant.now());
            return;
        }
        LanLease fresh =
                LanLease.of(meta.getResourceVersion(), meta.getLabels(), resource.getSpec(), resource.getStatus());
        if (!meta.getName().equals(LanLease.nameFor(fresh.owner().service()))) {
            throw new IllegalArgumentException("it is not named after its Service");
        }
        LanLease known = byName.get(meta.getName());
        if (known == null || Long.parseLong(known.version()) < Long.parseLong(fresh.version())) {
            byName.put(meta.getName(), fresh);
            publish(Stream.concat(Stream.ofNullable(known), Stream.of(fresh)));
        }
    }

    synchronized void deleted(DHCPLease resource) {
        surveysSeenAt.remove(resource.getMetadata().getName());
        publish(Stream.ofNullable(byName.remove(resource.getMetadata().getName())));
    }

    private void publish(Stream<LanLease> changed) {
        pools.setLeases(LanLeases.of(byName.values()));
        changed.forEach(wakeups::leaseChanged);
    }

    public void decided(ServiceFacts service, @Nullable LeaseWish wish) {
        if (wish != null || concerns(service.key())) {
            decisions.put(service.key(), new Decision(service.uid(), wish));
            jobs.accept(new Job.TendLease(service.key()));
        }
    }

    /** The Service is gone, or takes no address from the pools any more. */
    void departed(String service, String uid) {
        decisions.computeIfPresent(service, (_, last) -> last.uid.equals(uid) ? null : last);
        if (concerns(service)) {
            jobs.accept(new Job.TendLease(service));
        }
    }

    private boolean concerns(String service) {
        return decisions.containsKey(service) || byName.containsKey(LanLease.nameFor(service));
    }

    public Optional<Decision> decisionOn(String service) {
        return Optional.ofNullable(decisions.get(service));
    }

    /** The Services that have a lease or want one. */
    public List<String> services() {
        return Stream.concat(
                        decisions.keySet().stream(),
                        byName.values().stream().map(lease -> lease.owner().service()))
                .toList();
    }

    /** The Services whose leases have, or last had, this address. */
    public List<String> servicesAt(Ip address) {
        return byName.values().stream()
                .filter(lease -> address.equals(lease.granted()))
                .map(lease -> lease.owner().service())
                .toList();
    }

    /** The names of the surveys that an interrupted fairlead init has left behind. */
    public List<String> leftoverSurveys() {
        Instant longAgo = Instant.now().minus(Duration.ofMinutes(1));
        return surveysSeenAt.entrySet().stream()
                .filter(each -> each.getValue().isBefore(longAgo))
                .map(Map.Entry::getKey)
                .toList();
    }
}
