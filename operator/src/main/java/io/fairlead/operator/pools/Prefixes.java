package io.fairlead.operator.pools;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The global IPv6 prefixes on a pool's LAN.
 *
 * @param held all that some node holds, the one that last appeared or became current first
 * @param current the one that Services are to have their addresses in
 */
public record Prefixes(List<Subnet> held, @Nullable Subnet current) {
    public static final Prefixes NONE = new Prefixes(List.of(), null);

    /** Anyone on the LAN can advertise prefixes. */
    private static final int MOST = 16;

    /** As a pool's status has them, which is how their order outlasts the operator. */
    static Prefixes stored(PoolStatus status) {
        List<Subnet> held = status.ipv6Prefixes().stream().map(Subnet::parse).toList();
        Predicate<Subnet> inUse = prefix -> status.ranges().stream()
                .anyMatch(range -> prefix.contains(AddressRange.parse(range).first()));
        return new Prefixes(held, held.stream().filter(inUse).findFirst().orElse(null));
    }

    /** Returns the suffixes within the current prefix, or none while there is no prefix. */
    Stream<AddressRange> complete(List<AddressRange> suffixes) {
        return Stream.ofNullable(current)
                .flatMap(prefix -> suffixes.stream().map(range -> Suffixes.within(prefix, range)));
    }

    /**
     * The current prefix is the one that most nodes prefer. A router that restarts often fails to deprecate its old one,
     * so a tie goes to one that has just appeared, and otherwise changes nothing. With no node to ask, nothing changes.
     *
     * @param advertisements those that select the pool
     */
    public Prefixes follow(Collection<NodeFacts> nodes, List<AdvertisementSpec> advertisements) {
        Map<Subnet, Integer> votes = new TreeMap<>(Comparator.comparing(Subnet::address));
        boolean anyAsked = false;
        for (NodeFacts node : nodes) {
            List<Link> links = node.hasLease() ? linksOf(node, advertisements) : List.of();
            anyAsked |= !links.isEmpty();
            links.stream()
                    .flatMap(link -> link.subnets().stream())
                    .filter(subnet -> Suffixes.isGlobal(subnet.address()) && subnet.prefix() <= 64)
                    .map(subnet -> Suffixes.prefixOf(subnet.address()))
                    .distinct()
                    .forEach(prefix -> votes.merge(
                            prefix, node.deprecatedPrefixes().contains(prefix.toString()) ? 0 : 1, Integer::sum));
        }
        if (!anyAsked) {
            return this;
        }
        List<Subnet> kept = held.stream().filter(votes::containsKey).toList();
        List<Subnet> newestFirst = Stream.concat(
                        votes.keySet().stream()
                                .filter(prefix -> !kept.contains(prefix))
                                .limit(Math.max(0, MOST - kept.size())),
                        kept.stream())
                .toList();
        Subnet chosen = newestFirst.stream()
                .min(Comparator.comparing(prefix -> -votes.getOrDefault(prefix, 0)))
                .orElse(null);
        // A new prefix that not every node has yet must keep its place, or it would lose the tie once they do.
        boolean hasJustWon = chosen != null && !chosen.equals(current);
        return new Prefixes(
                hasJustWon
                        ? Stream.concat(Stream.of(chosen), newestFirst.stream())
                                .distinct()
                                .toList()
                        : newestFirst,
                chosen);
    }

    private static List<Link> linksOf(NodeFacts node, List<AdvertisementSpec> advertisements) {
        List<AdvertisementSpec> applying =
                advertisements.isEmpty() ? List.of(AdvertisementSpec.EVERYTHING) : advertisements;
        return node.links().stream()
                .filter(link -> applying.stream()
                        .filter(each -> Selector.allows(each.nodeSelectors(), node.labels()))
                        .anyMatch(each -> each.interfaces().isEmpty()
                                ? link.defaultRoute()
                                : each.interfaces().stream().map(String::strip).anyMatch(link.name()::equals)))
                .toList();
    }
}
