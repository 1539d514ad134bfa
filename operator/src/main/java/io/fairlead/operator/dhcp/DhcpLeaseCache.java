package io.fairlead.operator.dhcp;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.kube.cache.Revision;
import io.fairlead.kube.cache.WriteThroughCache;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.DhcpWishes.Decision;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.pools.PoolCache;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The DHCPLeases that there are, and those that Services want. */
public final class DhcpLeaseCache {
    private final WriteThroughCache<String, DhcpLeaseFacts> byKey = new WriteThroughCache<>();

    private final DhcpWishes wishes = new DhcpWishes();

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
        String key = DhcpLeaseFacts.keyOf(meta.getName());
        DhcpLeaseFacts fresh = DhcpLeaseFacts.of(
                key, meta.getResourceVersion(), meta.getLabels(), resource.getSpec(), resource.getStatus());
        if (!DhcpLeaseFacts.serviceOf(key).equals(fresh.owner().service())) {
            throw new IllegalArgumentException("it is not named after its Service");
        }
        DhcpLeaseFacts known = byKey.get(key).orElse(null);
        if (byKey.put(key, Revision.of(resource), fresh)) {
            publish(known, fresh);
        }
    }

    public synchronized void deleted(DHCPLease resource) {
        String key = DhcpLeaseFacts.keyOf(resource.getMetadata().getName());
        byKey.deleted(key, Revision.of(resource)).ifPresent(last -> publish(last, null));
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
                || wishes.of(service.key()).isPresent()
                || ownedBy(service.key()).findAny().isPresent()) {
            tend(service.key(), wishes.set(service.key(), new Decision(service.uid(), wish)));
            Stream.ofNullable(wish).forEach(each -> jobs.accept(new Job.TendLease(each.lease())));
        }
    }

    /** The Service is gone, or takes no address from the pools any more. */
    public void departed(String service, String uid) {
        tend(service, wishes.forget(service, uid));
    }

    private void tend(String service, Optional<String> wantedBefore) {
        Stream.concat(wantedBefore.stream(), ownedBy(service)).forEach(key -> jobs.accept(new Job.TendLease(key)));
    }

    private Stream<String> ownedBy(String service) {
        return pools.pools().leases().keysOwnedBy(service);
    }

    /** Whether nothing may be done with the lease yet, because its own Service has not been decided on, as after a start. */
    public boolean awaitsDecision(String key, Ledger ledger) {
        Decision decision = wishes.of(DhcpLeaseFacts.serviceOf(key)).orElse(null);
        return ledger.service(DhcpLeaseFacts.serviceOf(key))
                .filter(service ->
                        service.served() && (decision == null || !decision.uid().equals(service.uid())))
                .isPresent();
    }

    /** Those of the living Services that want the lease. */
    public List<DhcpWish> wishesFor(String key, Ledger ledger) {
        return wishes.wanting(key).stream()
                .flatMap(decision -> Stream.ofNullable(decision.wish())
                        .filter(wish -> ledger.service(wish.service())
                                .filter(service ->
                                        service.served() && service.uid().equals(decision.uid()))
                                .isPresent()))
                .toList();
    }

    /** Those of the leases that there are, and of those that are wanted. */
    public List<String> keys() {
        return Stream.concat(wishes.leases().stream(), byKey.keys().stream()).toList();
    }

    /** Whether a server's offer is waiting, which it does not do for long. */
    public boolean hasOffer(String key) {
        return byKey.get(key).map(DhcpLeaseFacts::offer).isPresent();
    }
}
