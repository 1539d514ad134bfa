package io.fairlead.model.addresses;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A node's interface, parsed. The operator and every speaker choose among links by the one rule here.
 *
 * @param memberMacs the other MACs that it sends from, as a bond in the mode balance-alb or balance-tlb does
 */
public record Link(String name, Mac mac, List<Subnet> subnets, boolean defaultRoute, List<Mac> memberMacs) {

    public Stream<Mac> macs() {
        return Stream.concat(Stream.of(mac), memberMacs.stream());
    }

    /**
     * The one link that announces the address: in its subnet if any is, otherwise one that was named or has a default
     * route.
     *
     * @param allowed names from L2Advertisements; empty allows all
     */
    public static Optional<Link> choose(List<Link> links, Ip address, List<String> allowed) {
        return links.stream()
                .filter(link ->
                        allowed.isEmpty() ? link.reaches(address) || link.defaultRoute : allowed.contains(link.name))
                .min(Comparator.comparing((Link link) -> !link.reaches(address))
                        .thenComparing(link -> !link.defaultRoute)
                        .thenComparing(Link::name));
    }

    /** Returns the node that has each address, given each node's links. */
    public static Map<Ip, String> ownersAmong(Map<String, List<Link>> linksByNode) {
        Map<Ip, String> owners = new HashMap<>();
        linksByNode.forEach((node, links) ->
                links.forEach(link -> link.subnets.forEach(own -> owners.put(own.address(), node))));
        return owners;
    }

    /** Whether the address is in one of the link's subnets. */
    public boolean reaches(Ip address) {
        for (Subnet subnet : subnets) {
            if (subnet.hostBits() > 0 && subnet.contains(address)) {
                return true;
            }
        }
        return false;
    }

    /** The link's own address to send from: in the target's subnet, or else any of its family. */
    public Optional<Ip> sourceFor(Ip target) {
        // A loop, since every ping comes through here.
        Ip any = null;
        for (Subnet subnet : subnets) {
            if (subnet.contains(target)) {
                return Optional.of(subnet.address());
            }
            if (any == null && subnet.address().family() == target.family()) {
                any = subnet.address();
            }
        }
        return Optional.ofNullable(any);
    }
}
