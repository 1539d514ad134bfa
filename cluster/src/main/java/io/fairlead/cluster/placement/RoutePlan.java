package io.fairlead.cluster.placement;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.claim.Announcers;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which routes an address has, and which nodes can serve it. */
public record RoutePlan(Topology topology, PlacementInput input) {

    /**
     * Why no node advertises an address.
     *
     * @param cause null while the address only waits, as for its conflict check
     * @param ready the sessions that would carry it but for that cause. Empty if it has no node to come from.
     */
    public record Unserved(@Nullable Finding cause, List<BgpSession> ready) {}

    /**
     * Returns null if BGP has no part in the address.
     *
     * @param ours whether a prefix would draw no other machine's traffic to the nodes
     * @param before the routes that the address has had so far
     */
    @Nullable
    public ClaimRoutes routes(Predicate<AddressRange> ours, @Nullable ClaimRoutes before) {
        String pool = input.claim().pool();
        Ip address = input.address();
        List<Map.Entry<String, BgpAdvertisementSpec>> ofPool = topology.bgpAdvertisements().entrySet().stream()
                .filter(each -> each.getValue().selection().selects(pool, input.poolLabels()))
                .toList();
        if (ofPool.isEmpty() || !input.claim().announce()) {
            return null;
        }
        List<ClaimRoutes.Route> routes = ofPool.stream()
                .filter(each -> each.getValue().selection().appliesTo(input.serviceLabels()))
                .map(each -> new ClaimRoutes.Route(
                        each.getKey(),
                        prefixLength(each.getValue().prefixLength(address.family()), ours),
                        each.getValue().mode() == BgpAdvertisementSpec.Mode.SingleNode))
                .toList();
        // Until a speaker has told of the subnets, the address may be in one, and so must wait for its conflict check.
        boolean onLan = topology.nodes().isEmpty()
                || topology.nodes().values().stream()
                        .flatMap(node -> node.links().stream())
                        .anyMatch(link -> link.reaches(address));
        boolean layer2 = onLan
                || topology.advertisements().stream()
                        .anyMatch(each ->
                                each.selects(pool, input.poolLabels()) && each.appliesTo(input.serviceLabels()));
        if (routes.isEmpty() && layer2) {
            return null;
        }
        boolean withheld =
                (layer2 && mayBeAStrangers(onLan, before)) || !topology.anyPodServes(input.claim(), address.family());
        return new ClaimRoutes(routes, withheld ? Map.of() : weights(routes), layer2);
    }

    /** Returns why no node advertises the claim's routes. */
    public Unserved unserved(ClaimRoutes routes) {
        ClaimSpec claim = input.claim();
        Ip address = input.address();
        if (routes.routes().isEmpty()) {
            return new Unserved(
                    Criterion.finding(
                            Reason.NoEligibleNode,
                            "No BGPAdvertisement of pool %s applies to the Service of %s. Check their serviceSelectors."
                                    .formatted(claim.pool(), address)),
                    List.of());
        }
        boolean anyNodeHasPeers = topology.nodes().values().stream()
                .anyMatch(node -> routes.routes().stream()
                        .anyMatch(route -> node.bgp()
                                .orders()
                                .advertisement(route.advertisement())
                                .isPresent()));
        if (!anyNodeHasPeers || routes.weights() == null) {
            return new Unserved(
                    Criterion.finding(
                            Reason.NoBgpSession,
                            "No node has a BGPPeer to advertise %s to. \"kubectl describe flpeers,flbgp\" tells whether they exist, are valid and select the same nodes."
                                    .formatted(address)),
                    List.of());
        }
        Map<String, Integer> localPods = topology.commonPods(claim, address.family());
        if (localPods != null && sessions(routes, localPods).isEmpty()) {
            return new Unserved(Criterion.noLocalPod(address, topology.isBalanced(claim)), List.of());
        }
        return new Unserved(
                topology.anyPodServes(claim, address.family())
                        ? null
                        : Criterion.finding(
                                Reason.NoEndpoints,
                                "The Service has no ready pod, so no node advertises %s. Check the Service's selector and its pods' readiness."
                                        .formatted(address)),
                sessions(routes, null));
    }

    /** The sessions over which these nodes send the routes. Null stands for every node. */
    private List<BgpSession> sessions(ClaimRoutes routes, @Nullable Map<String, Integer> serving) {
        Announcers announcers = input.claim().placement().announcers(input.status());
        return topology.nodes().values().stream()
                .flatMap(node -> routes.routes().stream()
                        .flatMap(route ->
                                route.offer(serving, node.name(), node.bgp().orders(), announcers).stream())
                        .flatMap(terms -> terms.peers().stream())
                        .map(node::session))
                .toList();
    }

    private int prefixLength(int wanted, Predicate<AddressRange> ours) {
        int bits = input.address().family().bits();
        return IntStream.range(wanted, bits)
                .filter(length -> ours.test(new Subnet(input.address(), length).range()))
                .findFirst()
                .orElse(bits);
    }

    /** A route that is in use is not withdrawn for a check that comes later, as after an edit of the pool. */
    private boolean mayBeAStrangers(boolean onLan, @Nullable ClaimRoutes before) {
        ClaimStatus status = input.status();
        return input.claim().conflictCheck()
                && (status == null
                        ? onLan && (before == null || before.withheld())
                        : status.state() == ClaimStatus.State.Blocked);
    }

    /** Null if every node can serve the address, but for those whose own orders withdraw all their routes. */
    private @Nullable Map<String, Integer> weights(List<ClaimRoutes.Route> routes) {
        long changedMs = topology.lastChangeMs(input.claim());
        Predicate<NodeFacts> forwards = node -> node.fitness().forwards(changedMs);
        Map<String, Integer> localPods =
                topology.commonPods(input.claim(), input.address().family());
        Map<String, Integer> weights = new TreeMap<>();
        if (localPods != null) {
            weights.putAll(localPods);
        } else if (routes.stream().anyMatch(route -> !route.singleNode())
                && topology.nodes().values().stream()
                        .anyMatch(forwards.negate().and(node -> !node.fitness().forwardsNothing()))) {
            topology.nodes().keySet().forEach(node -> weights.put(node, 0));
        } else {
            return null;
        }
        List<NodeFacts> nodes = weights.keySet().stream()
                .flatMap(node -> Stream.ofNullable(topology.nodes().get(node)))
                .toList();
        List<NodeFacts> able = nodes.stream().filter(forwards).toList();
        nodes.stream()
                .filter(forwards.negate())
                .filter(node -> !able.isEmpty()
                        && routes.stream().allMatch(route -> node.isCoveredBy(able, route.advertisement())))
                .forEach(node -> weights.remove(node.name()));
        return weights;
    }
}
