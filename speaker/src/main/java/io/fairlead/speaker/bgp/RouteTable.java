package io.fairlead.speaker.bgp;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableSet;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.session.Routes;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.routing.RouteCommunity;
import io.fairlead.speaker.health.Forwarding;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Decides what one node tells its routers.
 *
 * @param settledPeers those whose sessions have been up for long enough that every other node has had time to connect
 */
public record RouteTable(String node, SpeakerSpec orders, Forwarding forwarding, Set<String> settledPeers) {
    /** Holders count down from here by their term, and standbys up by their place. Every router reads these as positive. */
    private static final long MIDDLE_MED = 1_000_000_000;

    private static final long LEAVING_MED = 2 * MIDDLE_MED;

    /** Makes a path longer than the way to another rack through three tiers of switches. */
    private static final int DETOUR = 5;

    private static final Comparator<Attributes> BY_MED =
            Comparator.comparingLong(each -> requireNonNullElse(each.med(), Long.MAX_VALUE));

    /**
     * Routes that are held back leave the result incomplete. A router that kept them through a restart of the speaker
     * then goes on using them, and one that has none is given none.
     */
    public Routes toPeer(String peer, Collection<RoutedAddress> addresses, boolean allKnown) {
        if (forwarding == Forwarding.NOT_YET) {
            return new Routes(Map.of(), false);
        }
        boolean complete = allKnown;
        Map<NodeAdvertisement, Set<RouteCommunity>> communities = new HashMap<>();
        Map<Attributes, Attributes> shared = new HashMap<>();
        Map<Subnet, Attributes> table = new HashMap<>();
        Map<Subnet, Attributes> underAggregates = new HashMap<>();
        for (RoutedAddress routed : addresses) {
            for (ClaimRoutes.Route route : routed.routes().routes()) {
                NodeAdvertisement terms = routed.routes()
                        .offer(route, node, orders, routed.announcers())
                        .orElse(null);
                if (terms == null || !terms.peers().contains(peer)) {
                    continue;
                }
                // A router that has restarted must not hear a standby first, which would reset the holder's
                // connections.
                if (route.singleNode() && !node.equals(routed.announcers().holder()) && !settledPeers.contains(peer)) {
                    complete = false;
                    continue;
                }
                Attributes plain = new Attributes(
                        terms.localPref(), null, communities.computeIfAbsent(terms, RouteTable::communitiesOf), 0, 0);
                Attributes steered = shared.computeIfAbsent(steered(plain, routed, route), Function.identity());
                Subnet host =
                        new Subnet(routed.address(), routed.address().family().bits());
                if (route.prefixLength() == host.prefix()) {
                    table.merge(host, steered, RouteTable::merged);
                    continue;
                }
                table.merge(
                        new Subnet(routed.address(), route.prefixLength()).network(),
                        unlessLeaving(plain),
                        RouteTable::merged);
                // An aggregate also leads to nodes that are there for its other addresses.
                if (route.singleNode() || routed.routes().weights() != null) {
                    underAggregates.merge(host, steered, RouteTable::merged);
                }
            }
        }
        underAggregates.forEach(table::putIfAbsent);
        return new Routes(table, complete);
    }

    private static Set<RouteCommunity> communitiesOf(NodeAdvertisement terms) {
        return terms.communities().stream().map(RouteCommunity::parse).collect(toUnmodifiableSet());
    }

    private Attributes steered(Attributes plain, RoutedAddress routed, ClaimRoutes.Route route) {
        if (route.singleNode()) {
            int place = routed.announcers().inOrder().indexOf(node);
            long med = place == 0 ? Math.max(0, MIDDLE_MED - routed.announcers().term()) : MIDDLE_MED + place;
            return new Attributes(
                    plain.localPreference(), med, plain.communities(), 0, place == 0 ? 0 : DETOUR + place);
        }
        Map<String, Integer> weights = routed.routes().weights();
        return unlessLeaving(new Attributes(
                plain.localPreference(),
                null,
                plain.communities(),
                weights == null ? 0 : weights.getOrDefault(node, 0),
                0));
    }

    /**
     * Makes the route a last resort, and that of a node which does not forward the very last. Routers act on the community
     * only between ASes, and some not at all, so the other attributes say the same.
     */
    private Attributes unlessLeaving(Attributes usual) {
        if (!orders.leaving() && forwarding == Forwarding.WORKS) {
            return usual;
        }
        int worse = forwarding == Forwarding.STOPPED ? 1 : 0;
        return new Attributes(
                0L,
                LEAVING_MED + worse,
                union(Set.of(RouteCommunity.GRACEFUL_SHUTDOWN), usual.communities()),
                usual.weight(),
                2 * DETOUR + worse);
    }

    /** For a prefix that several advertisements give to one router. SingleNode wins over ECMP. */
    private static Attributes merged(Attributes one, Attributes other) {
        if (one.equals(other)) {
            return one;
        }
        Attributes steering = BY_MED.compare(one, other) <= 0 ? one : other;
        return new Attributes(
                Stream.of(one.localPreference(), other.localPreference())
                        .filter(Objects::nonNull)
                        .max(Long::compare)
                        .orElse(null),
                steering.med(),
                union(one.communities(), other.communities()),
                Math.max(one.weight(), other.weight()),
                steering.padding());
    }

    private static Set<RouteCommunity> union(Set<RouteCommunity> first, Set<RouteCommunity> second) {
        return Stream.concat(first.stream(), second.stream())
                .distinct()
                .limit(Attributes.MOST_COMMUNITIES)
                .collect(toUnmodifiableSet());
    }
}
