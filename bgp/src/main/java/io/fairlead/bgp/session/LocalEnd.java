package io.fairlead.bgp.session;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The node's end of a connection.
 *
 * @param address the one that the connection has
 * @param beside the addresses of that one's interface that can be next hops, the best first
 * @param direct whether the router is on that interface's link
 */
public record LocalEnd(Ip address, List<Ip> beside, boolean direct) {
    /** Those in use come first while the node has them, since a new next hop makes routers divide the flows anew. */
    LocalEnd preferring(Collection<Ip> inUse) {
        return new LocalEnd(
                address,
                beside.stream()
                        .sorted(Comparator.comparing(each -> !inUse.contains(each)))
                        .toList(),
                direct);
    }

    Optional<Ip> ipv4() {
        return all().filter(each -> each.family() == Family.IPv4).findFirst();
    }

    /** Where the router is to send a family's traffic. Empty if the node has no address for that. */
    List<Ip> nextHops(Family family, boolean ipv4ViaIpv6) {
        if (family == Family.IPv4 && !(ipv4ViaIpv6 && address.family() == Family.IPv6)) {
            return ipv4().stream().toList();
        }
        Optional<Ip> linkLocal = ipv6(true).filter(_ -> direct);
        // With no global address, routers expect the link-local one in both places.
        return ipv6(false)
                .or(() -> linkLocal)
                .map(first ->
                        Stream.concat(Stream.of(first), linkLocal.stream()).toList())
                .orElse(List.of());
    }

    private Optional<Ip> ipv6(boolean linkLocal) {
        return all().filter(each ->
                        each.family() == Family.IPv6 && each.toInetAddress().isLinkLocalAddress() == linkLocal)
                .findFirst();
    }

    private Stream<Ip> all() {
        return Stream.concat(Stream.of(address), beside.stream());
    }
}
