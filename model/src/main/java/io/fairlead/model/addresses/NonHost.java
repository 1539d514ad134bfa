package io.fairlead.model.addresses;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * An address that no host on the nodes' LAN can be given.
 *
 * @param role what it is instead, as in "the broadcast address of the nodes' subnet 192.0.2.0/24"
 * @param certain false while the subnet is only guessed
 */
public record NonHost(Ip address, String role, boolean certain) {
    private static final int SHORTEST_IPV4_PREFIX = 8;
    private static final int SHORTEST_IPV6_PREFIX = 48;

    /** The {@code unplaced} are addresses of nodes whose prefix length is not known yet, so that any length may be the true one. */
    public static Map<Ip, NonHost> among(Collection<Subnet> subnets, Collection<Ip> gateways, Collection<Ip> unplaced) {
        Map<Ip, NonHost> found = new HashMap<>();
        Stream.of(
                        gateways.stream().map(gateway -> new NonHost(gateway, "the nodes' gateway", true)),
                        endsOf(subnets.stream(), true),
                        endsOf(possibleSubnets(unplaced).stream(), false))
                .flatMap(each -> each)
                .forEach(each -> found.putIfAbsent(each.address, each));
        return found;
    }

    private static Set<Subnet> possibleSubnets(Collection<Ip> nodes) {
        Set<Subnet> possible = new HashSet<>();
        for (Ip node : nodes) {
            int shortest = node.family() == Family.IPv4 ? SHORTEST_IPV4_PREFIX : SHORTEST_IPV6_PREFIX;
            int prefix = node.family().bits();
            // Once it meets a neighbour's subnet, all the wider ones are there too.
            while (prefix >= shortest && possible.add(new Subnet(node, prefix).network())) {
                prefix--;
            }
        }
        return possible;
    }

    /** Both addresses of a /31 or a /127 are hosts' (RFC 3021 and RFC 6164). */
    private static Stream<NonHost> endsOf(Stream<Subnet> subnets, boolean certain) {
        return subnets.filter(subnet -> subnet.hostBits() > 1)
                .map(Subnet::network)
                .distinct()
                .sorted(Comparator.comparingInt(Subnet::prefix))
                .flatMap(subnet -> ends(subnet, certain).stream());
    }

    private static List<NonHost> ends(Subnet subnet, boolean certain) {
        String whose = " address of the nodes' subnet" + (certain ? " " + subnet : "");
        AddressRange range = subnet.range();
        return range.family() == Family.IPv4
                ? List.of(
                        new NonHost(range.first(), "the network" + whose, certain),
                        new NonHost(range.last(), "the broadcast" + whose, certain))
                : List.of(new NonHost(range.first(), "the subnet-router anycast" + whose, certain));
    }

    /** A sentence without its full stop. */
    public String describe() {
        return certain
                ? "%s is %s".formatted(address, role)
                : "%s may be %s, which no speaker has reported yet".formatted(address, role);
    }
}
