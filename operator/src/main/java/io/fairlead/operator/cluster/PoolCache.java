package io.fairlead.operator.cluster;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.model.addresses.AddressRange;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The pools, parsed and checked against each other. */
public final class PoolCache {
    private record Entry(IPAddressPool resource, Pool pool) {
        /** A pool that already works as it is outranks one whose edit has just made the two overlap. */
        boolean isEstablished() {
            PoolStatus status = resource.getStatus();
            return status != null
                    && status.conditions().stream()
                            .anyMatch(each -> each.status().equals("True"))
                    && status.ranges()
                            .equals(pool.ranges().stream()
                                    .map(AddressRange::toString)
                                    .toList());
        }
    }

    private final Map<String, Entry> entries = new ConcurrentHashMap<>();
    private volatile Pools pools = Pools.NONE;
    private volatile Instant changedAt = Instant.now();

    public Pools pools() {
        return pools;
    }

    boolean isSettled() {
        return Instant.now().isAfter(changedAt.plus(ClusterView.POOLS_SETTLING));
    }

    /** Returns whether anything but the status has changed. */
    boolean changed(IPAddressPool resource) {
        ObjectMeta meta = resource.getMetadata();
        meta.setManagedFields(List.of());
        entries.put(
                meta.getName(), new Entry(resource, Pool.parse(meta.getName(), meta.getLabels(), resource.getSpec())));
        return rebuild();
    }

    void deleted(IPAddressPool resource) {
        entries.remove(resource.getMetadata().getName());
        rebuild();
    }

    private boolean rebuild() {
        Pools before = pools;
        pools = Pools.of(entries.values().stream()
                .sorted(Comparator.comparing((Entry entry) -> !entry.isEstablished())
                        .thenComparing(entry ->
                                String.valueOf(entry.resource.getMetadata().getCreationTimestamp()))
                        .thenComparing(entry -> entry.pool.name()))
                .map(Entry::pool)
                .toList());
        boolean changed = !pools.equals(before);
        if (changed) {
            changedAt = Instant.now();
        }
        return changed;
    }

    /** The object that the pool was read from, unless that has changed since. */
    public Optional<IPAddressPool> resourceOf(Pool pool) {
        return Optional.ofNullable(entries.get(pool.name()))
                .filter(entry -> entry.pool.spec().equals(pool.spec()))
                .map(Entry::resource);
    }
}
