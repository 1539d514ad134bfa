package io.fairlead.operator.pools;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.StatusCondition;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.pools.AddressSource.Count;
import io.fairlead.operator.request.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a pool's status says. */
public record PoolReport(Finding ready, Count ipv4, Count ipv6, PoolStatus.@Nullable OnNodes onNodes) {

    private static final int MOST_NAMED = 4;
    private static final long MOST_SHOWN = 1_000_000;
    private static final int MOST_STRANGERS = 1000;

    /** More would exceed the API server's budget for one expression. */
    private static final int MOST_GUARDED = 2000;

    /** For a pool of any kind. */
    static PoolReport of(Pool pool, Pools pools, Ledger ledger, Map<String, NodeFacts> nodes) {
        return pool.source(NodeSource.class)
                .map(source -> NodePoolReport.of(pool, source, pools, ledger, nodes))
                .map(report -> new PoolReport(report.ready(), Count.NONE, Count.NONE, report.use()))
                .orElseGet(() -> of(pool, ledger));
    }

    /** For a pool whose addresses are claimed. */
    public static PoolReport of(Pool pool, Ledger ledger) {
        if (pool.fault() != null) {
            Finding ready =
                    Finding.of("Ready", pool.fault().reason(), pool.fault().message());
            return new PoolReport(ready, Count.NONE, Count.NONE, null);
        }
        List<String> warnings = new ArrayList<>(pool.warnings());
        List<Ip> ofNodes = ledger.nodeAddresses().stream()
                .filter(pool::covers)
                .sorted()
                .limit(10)
                .toList();
        if (!ofNodes.isEmpty()) {
            warnings.add("It skips the nodes' own addresses, such as " + ofNodes + ". " + Refusal.USE_NODE_ADDRESSES);
        }
        List<Ip> unclaimed = pool.offered().stream()
                .flatMap(range -> ledger.takenIn(range).stream())
                .filter(address -> ledger.claim(address).isEmpty())
                .toList();
        unclaimed.stream()
                .flatMap(address -> ledger.usesOf(address).stream())
                .findFirst()
                .ifPresent(use -> warnings.add(use.describe() + ", so the pool skips it, and no node announces it."));
        pool.sources().forEach(source -> source.warning().ifPresent(warnings::add));
        // A whole subnet is a fair thing to write, so its ends are named without a warning.
        String skipped = unclaimed.stream()
                .filter(address ->
                        !pool.skips(address) && ledger.nodeAt(address).isEmpty())
                .flatMap(address -> ledger.nonHost(address).stream())
                .limit(MOST_NAMED)
                .map(nonHost -> " " + nonHost.describe() + ", so the pool skips it.")
                .collect(joining());
        return new PoolReport(
                ready(warnings, skipped), count(pool, Family.IPv4, ledger), count(pool, Family.IPv6, ledger), null);
    }

    static Finding ready(List<String> warnings, String remarks) {
        return warnings.isEmpty()
                ? Finding.of("Ready", Reason.PoolReady, "The pool is ready." + remarks)
                : Finding.of("Ready", Reason.PoolReadyWithWarnings, String.join(" ", warnings) + remarks);
    }

    private static Count count(Pool pool, Family family, Ledger ledger) {
        return pool.sourcesOf(family).map(source -> source.count(pool, ledger)).reduce(Count.NONE, Count::plus);
    }

    public PoolStatus toStatus(Pool pool, Pools pools, Ledger ledger, List<StatusCondition> conditions) {
        Count both = ipv4.plus(ipv6);
        return new PoolStatus(
                pool.ranges().stream().map(AddressRange::toString).toList(),
                onNodes == null ? both.used() : onNodes.services(),
                both.free(),
                ipv4.used(),
                ipv4.free(),
                ipv6.used(),
                ipv6.free(),
                conditions,
                pool.source(DhcpSource.class).map(DhcpSource::clusterId).orElse(null),
                pool.source(PrefixSource.class).stream()
                        .flatMap(source -> source.prefixes().held().stream())
                        .map(Subnet::toString)
                        .toList(),
                ledger.strangers().stream()
                        .filter(pool::hasInRange)
                        .limit(MOST_STRANGERS)
                        .map(Ip::toString)
                        .toList(),
                guard(pool, pools, ledger),
                new PoolStatus.Summary(sources(pool), shown(pool, Family.IPv4, ipv4), shown(pool, Family.IPv6, ipv6)),
                onNodes);
    }

    /**
     * Decides what the chart's admission policy keeps out of externalIPs. It reads that from the pools, because the API
     * server runs a policy once for each parameter at every write of a Service, and claims are too many for that.
     */
    static PoolStatus.Guard guard(Pool pool, Pools pools, Ledger ledger) {
        // The first pool stands in for those that have been deleted.
        boolean standsIn = pools.all().stream().limit(1).map(Pool::name).anyMatch(pool.name()::equals);
        return new PoolStatus.Guard(
                pool.offered().stream().map(AddressRange::toString).toList(),
                ledger.claims().stream()
                        .filter(claim -> claim.spec().pool().equals(pool.name())
                                || (standsIn && pools.named(claim.spec().pool()).isEmpty()))
                        .map(Claim::address)
                        .filter(address -> !pool.offers(address))
                        .sorted()
                        .limit(MOST_GUARDED)
                        .map(Ip::toString)
                        .toList(),
                ledger.nodeAddresses().stream()
                        .filter(address ->
                                pool.offers(address) && ledger.claim(address).isEmpty())
                        .sorted()
                        .map(Ip::toString)
                        .toList());
    }

    /** A pool that cannot be read shows what was typed. */
    private static String sources(Pool pool) {
        List<String> entries = Stream.concat(pool.spec().addresses().stream(), pool.spec().ipv6Suffixes().stream())
                .map(entry -> pool.fault() == null
                                && AddressRange.remarkOnHostBits(entry).isPresent()
                        ? AddressRange.parseFromTyped(entry).toString()
                        : entry.replace(" ", ""))
                .toList();
        return Stream.of(
                        entries.stream().limit(MOST_NAMED),
                        Stream.of("+" + (entries.size() - MOST_NAMED)).filter(_ -> entries.size() > MOST_NAMED),
                        pool.sources().stream().flatMap(source -> source.label().stream()))
                .flatMap(words -> words)
                .collect(joining(","));
    }

    private static String shown(Pool pool, Family family, Count count) {
        if (!pool.offers(family) || pool.isOfNodes()) {
            return "-";
        }
        return count.free() > MOST_SHOWN ? ">" + MOST_SHOWN : String.valueOf(count.free());
    }
}
