package io.fairlead.operator.pools;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The pools, parsed, given their prefixes and leases, and checked against each other. */
public final class PoolCache {
    /** Long enough for the rest of a manifest to arrive. */
    public static final Duration SETTLING = Duration.ofSeconds(3);

    private record Entry(IPAddressPool resource, Pool pool) {
        /** A pool that already works as it is outranks one whose edit has just made the two overlap. So does one that worked until an uninstall. */
        boolean isEstablished() {
            PoolStatus status = resource.getStatus();
            return status != null
                    && status.conditions().stream()
                            .anyMatch(each -> each.status().equals("True")
                                    || each.reason().equals(Reason.Uninstalled.name()))
                    && status.ranges()
                            .containsAll(pool.ranges().stream()
                                    .map(AddressRange::toString)
                                    .toList());
        }
    }

    private final Map<String, Entry> entries = new ConcurrentHashMap<>();
    private final Map<String, Prefixes> prefixesByPool = new HashMap<>();
    private Collection<NodeFacts> nodes = List.of();
    private List<AdvertisementSpec> advertisements = List.of();
    private DhcpLeases leases = DhcpLeases.NONE;
    private String clusterUid = "";
    private volatile Pools pools = Pools.NONE;
    private volatile Instant changedAt = Instant.now();

    public Pools pools() {
        return pools;
    }

    public boolean isSettled() {
        return Instant.now().isAfter(changedAt.plus(SETTLING));
    }

    /** Returns whether anything but the status has changed. */
    public synchronized boolean changed(IPAddressPool resource) {
        ObjectMeta meta = resource.getMetadata();
        meta.setManagedFields(List.of());
        entries.put(
                meta.getName(), new Entry(resource, Pool.parse(meta.getName(), meta.getLabels(), resource.getSpec())));
        return unsettledIf(rebuild());
    }

    public synchronized void deleted(IPAddressPool resource) {
        entries.remove(resource.getMetadata().getName());
        prefixesByPool.remove(resource.getMetadata().getName());
        unsettledIf(rebuild());
    }

    private boolean unsettledIf(boolean changed) {
        if (changed) {
            changedAt = Instant.now();
        }
        return changed;
    }

    public synchronized void setLeases(DhcpLeases current) {
        leases = current;
        rebuild();
    }

    public synchronized void setClusterUid(String uid) {
        clusterUid = uid;
        rebuild();
    }

    /** Returns whether a pool has changed. It asks the suppliers under its lock, so that an older reading never replaces a newer one. */
    public synchronized boolean follow(
            Supplier<Collection<NodeFacts>> currentNodes, Supplier<List<AdvertisementSpec>> currentAdvertisements) {
        nodes = currentNodes.get();
        advertisements = currentAdvertisements.get();
        return !prefixesByPool.isEmpty() && rebuild();
    }

    private boolean rebuild() {
        Pools before = pools;
        pools = Pools.of(
                entries.values().stream()
                        .sorted(Comparator.comparing((Entry entry) -> !entry.isEstablished())
                                .thenComparing(entry -> String.valueOf(
                                        entry.resource.getMetadata().getCreationTimestamp()))
                                .thenComparing(entry -> entry.pool.name()))
                        .map(entry -> entry.pool.on(prefixesOf(entry), leases, clusterUid))
                        .toList(),
                leases);
        return !pools.equals(before);
    }

    private Prefixes prefixesOf(Entry entry) {
        Pool pool = entry.pool;
        if (pool.source(PrefixSource.class).isEmpty()) {
            prefixesByPool.remove(pool.name());
            return Prefixes.NONE;
        }
        PoolStatus stored = entry.resource.getStatus();
        List<AdvertisementSpec> own = Pools.of(List.of(pool)).withImplied(advertisements).stream()
                .filter(each -> each.selects(pool.name(), pool.labels()))
                .toList();
        Prefixes now = prefixesByPool
                .computeIfAbsent(pool.name(), _ -> stored == null ? Prefixes.NONE : Prefixes.stored(stored))
                .follow(nodes, own);
        prefixesByPool.put(pool.name(), now);
        return now;
    }

    /** The addresses that the pools' statuses have as other machines'. */
    public Stream<Ip> storedStrangers() {
        return entries.values().stream()
                .flatMap(entry -> Stream.ofNullable(entry.resource.getStatus()))
                .flatMap(status -> status.onOtherMachines().stream())
                .flatMap(address -> Ip.tryParse(address).stream());
    }

    /** The object that the pool was read from, unless that has changed since. */
    public Optional<IPAddressPool> resourceOf(Pool pool) {
        return Optional.ofNullable(entries.get(pool.name()))
                .filter(entry -> entry.pool.spec().equals(pool.spec()))
                .map(Entry::resource);
    }
}
