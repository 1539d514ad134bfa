package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The addresses that a pool can give, from its ranges, from DHCP and within the LAN's IPv6 prefixes. */
final class PoolAddresses {
    private PoolAddresses() {}

    /** Spells one entry as the CRD accepts it. Throws {@link IllegalArgumentException} with a message for the user. */
    static String normalise(String typed) {
        return (typed.contains("/") ? Subnet.parse(typed) : AddressRange.parse(typed)).toString();
    }

    static Stream<AddressRange> fixed(IPAddressPool pool) {
        return readable(pool.getSpec().addresses());
    }

    static Stream<Family> families(IPAddressPool pool) {
        PoolSpec spec = pool.getSpec();
        return Stream.of(
                        fixed(pool).map(AddressRange::family),
                        Stream.ofNullable(spec.dhcp()).map(_ -> Family.IPv4),
                        spec.ipv6Suffixes().stream().map(_ -> Family.IPv6))
                .flatMap(Function.identity())
                .distinct();
    }

    /**
     * Every route of the pool lies within one of these, whatever its aggregation length.
     *
     * @param layer2 the L2Advertisements, which may say where leases are asked for
     */
    static Stream<Subnet> prefixes(IPAddressPool pool, List<L2Advertisement> layer2, LanSurvey lan) {
        List<AddressRange> joined = new ArrayList<>();
        Stream.of(fixed(pool), leasable(pool, layer2, lan), withinPrefixes(pool))
                .flatMap(Function.identity())
                .sorted(Comparator.comparing(AddressRange::first))
                .forEachOrdered(range -> {
                    // An aggregate may span entries that overlap.
                    AddressRange before =
                            !joined.isEmpty() && joined.getLast().overlaps(range) ? joined.removeLast() : range;
                    joined.add(new AddressRange(before.first(), Collections.max(List.of(before.last(), range.last()))));
                });
        return joined.stream().flatMap(range -> range.asPrefixes().stream());
    }

    /** The server's own range is unknown, so this is the nodes' whole subnet there. */
    private static Stream<AddressRange> leasable(IPAddressPool pool, List<L2Advertisement> layer2, LanSurvey lan) {
        DhcpSettings dhcp = pool.getSpec().dhcp();
        if (dhcp == null) {
            return Stream.empty();
        }
        List<String> named = dhcp.interfaceName() != null
                ? List.of(dhcp.interfaceName())
                : layer2.stream()
                        .filter(each -> Draft.selects(each, pool))
                        .flatMap(each -> each.getSpec().interfaces().stream())
                        .map(String::strip)
                        .toList();
        return lan.links()
                .filter(link -> named.isEmpty() ? link.defaultRoute() : named.contains(link.name()))
                .flatMap(link -> link.subnets().stream())
                .filter(subnet -> subnet.address().family() == Family.IPv4 && subnet.hostBits() > 0)
                .map(Subnet::range);
    }

    private static Stream<AddressRange> withinPrefixes(IPAddressPool pool) {
        return Stream.ofNullable(pool.getStatus())
                .flatMap(status -> status.ipv6Prefixes().stream())
                .map(Subnet::parse)
                .flatMap(
                        prefix -> readable(pool.getSpec().ipv6Suffixes()).map(range -> Suffixes.within(prefix, range)));
    }

    private static Stream<AddressRange> readable(List<String> entries) {
        return entries.stream().flatMap(entry -> {
            try {
                return Stream.of(AddressRange.parse(entry));
            } catch (IllegalArgumentException toldInItsPoolsStatus) {
                return Stream.empty();
            }
        });
    }
}
