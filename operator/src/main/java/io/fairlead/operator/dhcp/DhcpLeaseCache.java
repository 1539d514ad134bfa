package io.fairlead.operator.dhcp;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.pools.PoolCache;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DHCPLeases that there are, and those that Services want. */
public final class DhcpLeaseCache {
    /** What was decided for one life of a Service. The wish is null if it wants no lease. */
    private record Decision(String uid, @Nullable DhcpWish wish) {}

    private final NavigableMap<String, DhcpLeaseFacts> byKey = new ConcurrentSkipListMap<>();
    private final Map<String, String> uidByKey = new HashMap<>();
    private final Map<String, Decision> decisions = new ConcurrentHashMap<>();
    private final Map<String, Instant> surveysSeenAt = new ConcurrentHashMap<>();
    private final PoolCache pools;
    private final Consumer<Job> jobs;
    private final Wakeups wakeups;

    public DhcpLeaseCache(PoolCache pools, Wakeups wakeups, Consumer<Job> jobs) {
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
        String key = DhcpLeaseFacts.keyOf(meta.getName());
        DhcpLeaseFacts fresh = DhcpLeaseFacts.of(
                key,
                meta.getAnnotations().get(Names.LEASE_IDENTITY),
                meta.getResourceVersion(),
                meta.getLabels(),
                resource.getSpec(),
                resource.getStatus());
        if (!DhcpLeaseFacts.serviceOf(key).equals(fresh.owner().service())) {
            throw new IllegalArgumentException("it is not named after its Service");
        }
        DhcpLeaseFacts known = byKey.get(key);
        if (known == null || Long.parseLong(known.version()) < Long.parseLong(fresh.version())) {
            byKey.put(key, fresh);
            uidByKey.put(key, meta.getUid());
            publish(known, fresh);
        }
    }

    /** The news may come after a successor has been made under the same name. */
    public synchronized void deleted(DHCPLease resource) {
        ObjectMeta meta = resource.getMetadata();
        String key = DhcpLeaseFacts.keyOf(meta.getName());
        surveysSeenAt.remove(meta.getName());
        if (uidByKey.remove(key, meta.getUid())) {
            publish(byKey.remove(key), null);
        }
    }

    private void publish(@Nullable DhcpLeaseFacts before, @Nullable DhcpLeaseFacts after) {
        pools.setLeases(DhcpLeases.of(byKey.values()));
        Stream.concat(Stream.ofNullable(before), Stream.ofNullable(after)).forEach(wakeups::leaseChanged);
        if (concernsOthers(before, after)) {
            jobs.accept(Job.Round.SERVE_WAITING);
        }
    }

    /** Others may wait to share a lease, for its name or for room in its pool. To wake a thousand at every step would swamp the operator. */
    private boolean concernsOthers(@Nullable DhcpLeaseFacts before, @Nullable DhcpLeaseFacts after) {
        if (after == null || after.owner().sharingKey() != null) {
            return true;
        }
        if (before == null) {
            return pools.pools()
                    .named(after.owner().pool())
                    .filter(pool -> pool.dhcp().leasesLeft() == 0)
                    .isPresent();
        }
        return !before.owner().equals(after.owner())
                || before.spec().release() != after.spec().release()
                || !Objects.equals(before.spec().hostname(), after.spec().hostname());
    }

    public void decided(ServiceFacts service, @Nullable DhcpWish wish) {
        if (wish != null
                || decisions.containsKey(service.key())
                || ownedBy(service.key()).findAny().isPresent()) {
            Decision before = decisions.put(service.key(), new Decision(service.uid(), wish));
            tend(service.key(), before);
            Stream.ofNullable(wish).forEach(each -> jobs.accept(new Job.TendLease(each.lease())));
        }
    }

    /** The Service is gone, or takes no address from the pools any more. */
    public void departed(String service, String uid) {
        Decision before = decisions.get(service);
        decisions.computeIfPresent(service, (_, last) -> last.uid.equals(uid) ? null : last);
        tend(service, before);
    }

    private void tend(String service, @Nullable Decision before) {
        if (before != null && before.wish != null) {
            jobs.accept(new Job.TendLease(before.wish.lease()));
        }
        ownedBy(service).forEach(key -> jobs.accept(new Job.TendLease(key)));
    }

    private Stream<String> ownedBy(String service) {
        // A slash is the character after the dot.
        return byKey.subMap(service, service + "/").keySet().stream()
                .filter(key -> DhcpLeaseFacts.serviceOf(key).equals(service));
    }

    /** Whether nothing may be done with the lease yet, because its own Service has not been decided on, as after a start. */
    public boolean awaitsDecision(String key, Ledger ledger) {
        Decision decision = decisions.get(DhcpLeaseFacts.serviceOf(key));
        return ledger.service(DhcpLeaseFacts.serviceOf(key))
                .filter(service -> service.served() && (decision == null || !decision.uid.equals(service.uid())))
                .isPresent();
    }

    /** Those of the living Services that want the lease. */
    public List<DhcpWish> wishesFor(String key, Ledger ledger) {
        return decisions.values().stream()
                .flatMap(decision -> Stream.ofNullable(decision.wish)
                        .filter(wish -> wish.lease().equals(key)
                                && ledger.service(wish.service())
                                        .filter(service -> service.served()
                                                && service.uid().equals(decision.uid))
                                        .isPresent()))
                .toList();
    }

    /** Those of the leases that there are, and of those that are wanted. */
    public List<String> keys() {
        return Stream.concat(
                        decisions.values().stream()
                                .flatMap(decision -> Stream.ofNullable(decision.wish))
                                .map(DhcpWish::lease),
                        byKey.keySet().stream())
                .toList();
    }

    /** Those of the leases that have, or last had, this address. */
    public List<String> keysAt(Ip address) {
        return byKey.values().stream()
                .filter(lease -> address.equals(lease.granted()))
                .map(DhcpLeaseFacts::key)
                .toList();
    }

    /** Whether a server's offer is waiting, which it does not do for long. */
    public boolean hasOffer(String key) {
        DhcpLeaseFacts lease = byKey.get(key);
        return lease != null && lease.offer() != null;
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
