package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.kube.client.Writes;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.allocation.Ledger;
import io.fairlead.operator.allocation.Pool;
import io.fairlead.operator.allocation.PoolReport;
import io.fairlead.operator.allocation.Pools;
import io.fairlead.operator.provider.ProviderContext;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the pools parsed, and their status up to date. */
final class PoolRegistry {
    private static final Logger LOG = LoggerFactory.getLogger(PoolRegistry.class);

    /** Long enough for the rest of a manifest to arrive. */
    static final Duration SETTLING = Duration.ofSeconds(3);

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

    private final ProviderContext context;
    private final Map<String, Entry> entries = new ConcurrentHashMap<>();
    private final Map<String, Instant> warnedAt = new ConcurrentHashMap<>();
    private volatile Pools pools = Pools.NONE;
    private volatile Instant changedAt = Instant.now();

    PoolRegistry(ProviderContext context) {
        this.context = context;
    }

    Pools pools() {
        return pools;
    }

    boolean isSettled() {
        return Instant.now().isAfter(changedAt.plus(SETTLING));
    }

    /** Returns whether anything but the status has changed. */
    boolean changed(IPAddressPool resource) {
        ObjectMeta meta = resource.getMetadata();
        entries.put(
                meta.getName(), new Entry(resource, Pool.parse(meta.getName(), meta.getLabels(), resource.getSpec())));
        return rebuild();
    }

    void deleted(IPAddressPool resource) {
        entries.remove(resource.getMetadata().getName());
        warnedAt.remove(resource.getMetadata().getName());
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

    void report(Ledger ledger) {
        for (Pool pool : pools.all()) {
            Entry entry = entries.get(pool.name());
            if (entry != null && entry.pool.spec().equals(pool.spec())) {
                report(entry.resource, pool, PoolReport.of(pool, ledger));
            }
        }
    }

    private void report(IPAddressPool resource, Pool pool, PoolReport report) {
        Instant now = Instant.now();
        List<StatusCondition> before =
                resource.getStatus() == null ? List.of() : resource.getStatus().conditions();
        PoolStatus status = report.toStatus(pool, before, now);
        if (!status.equals(resource.getStatus())) {
            IPAddressPool changed =
                    context.client().getKubernetesSerialization().clone(resource);
            changed.setStatus(status);
            if (Writes.unlessStale(() -> context.client().resource(changed).updateStatus())
                    .isEmpty()) {
                return;
            }
        }
        boolean news = !status.conditions().equals(before);
        boolean expiring =
                now.isAfter(warnedAt.getOrDefault(pool.name(), Instant.EPOCH).plus(EventRecorder.RENEWAL));
        if (news) {
            LOG.info(
                    "pool {}: {}: {}",
                    pool.name(),
                    report.ready().reason(),
                    report.ready().message());
        }
        if (news || (expiring && report.ready().warning())) {
            warnedAt.put(pool.name(), now);
            context.events().record(resource, report.ready());
        }
    }

    void registerMetrics(Ledger ledger) {
        GaugeWithCallback.builder()
                .name("fairlead_pool_addresses")
                .help("Addresses of a pool that are used or free")
                .labelNames("pool", "family", "state")
                .callback(gauge -> pools.all().forEach(pool -> {
                    PoolReport report = PoolReport.of(pool, ledger);
                    Map.of(Family.IPv4, report.ipv4(), Family.IPv6, report.ipv6())
                            .forEach((family, count) -> {
                                if (pool.ranges().stream().anyMatch(range -> range.family() == family)) {
                                    gauge.call((double) count.used(), pool.name(), family.name(), "used");
                                    gauge.call((double) count.free(), pool.name(), family.name(), "free");
                                }
                            });
                }))
                .register(context.metrics());
    }
}
