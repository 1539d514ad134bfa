package io.fairlead.operator.probe;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.claim.Announcers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Chooses the nodes that try an address from the LAN's side, through each node that its traffic enters by. */
final class Entrances {
    /** So that one node's own trouble is not taken for the holder's. */
    private static final int NODES_PER_ADDRESS = 2;

    /** Under ECMP each is tried, as far as this. */
    private static final int MOST_WAYS_IN = 8;

    private Entrances() {}

    /** @param links those of each node that can try */
    static Stream<ProbeStatus.Entrance> of(
            AddressClaim claim, List<Integer> ports, Map<String, List<Link>> links, List<Speaker> speakers) {
        Placement placement = claim.getSpec().placement();
        Announcers announcers = placement.announcers(claim.getStatus());
        ClaimRoutes routes = claim.getSpec().bgp();
        Stream<String> advertising = routes == null || !routes.spreads()
                ? Stream.empty()
                : speakers.stream()
                        .filter(speaker -> routes.peersOf(speaker.getMetadata().getName(), speaker.orders(), announcers)
                                .anyMatch(peer -> speaker.getStatus().sessions().stream()
                                        .anyMatch(session -> session.peer().equals(peer)
                                                && session.state() == BgpSession.State.Established)))
                        .map(speaker -> speaker.getMetadata().getName());
        return Stream.concat(Stream.ofNullable(announcers.holder()), advertising)
                .distinct()
                .limit(MOST_WAYS_IN)
                .flatMap(node -> through(
                        node, Ip.parse(claim.getSpec().address()), placement, announcers.standbys(), ports, links));
    }

    /** The same for those of the addresses that are on a node's own interface. */
    static Stream<ProbeStatus.Entrance> ofOwners(
            List<Ip> addresses, List<Integer> ports, Map<String, List<Link>> links) {
        Map<Ip, String> owners = Link.ownersAmong(links);
        return addresses.stream()
                .filter(owners::containsKey)
                .limit(MOST_WAYS_IN)
                .flatMap(own ->
                        through(requireNonNull(owners.get(own)), own, Placement.NOWHERE, List.of(), ports, links));
    }

    private static Stream<ProbeStatus.Entrance> through(
            String holder,
            Ip address,
            Placement placement,
            List<String> standbys,
            List<Integer> ports,
            Map<String, List<Link>> links) {
        Function<String, Optional<Link>> linkOf =
                node -> Link.choose(links.getOrDefault(node, List.of()), address, placement.interfacesOf(node));
        Link target = linkOf.apply(holder).orElse(null);
        if (target == null) {
            return Stream.empty();
        }
        return Stream.concat(standbys.stream(), links.keySet().stream().sorted())
                .distinct()
                .filter(node -> !node.equals(holder))
                .flatMap(node -> linkOf.apply(node).stream()
                        .flatMap(link -> link.sourceFor(address).stream()
                                // Only a neighbour can send to the holder's MAC.
                                .filter(target::reaches)
                                .map(source -> ports.stream()
                                        .map(port -> new ProbeStatus.Entrance(
                                                address.toString(),
                                                port,
                                                holder,
                                                target.mac().toString(),
                                                node,
                                                link.name(),
                                                source.toString()))
                                        .toList())))
                .limit(NODES_PER_ADDRESS)
                .flatMap(List::stream);
    }
}
