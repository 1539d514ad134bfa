package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.model.addresses.Family;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The cluster, as placement sees it.
 *
 * @param backends by the Service's namespace/name
 */
public record Topology(
        NavigableMap<String, NodeFacts> nodes,
        List<AdvertisementSpec> advertisements,
        Map<String, Backends> backends,
        Map<String, BgpAdvertisementSpec> bgpAdvertisements) {

    private Backends backendsOf(ClaimMember member) {
        return backends.getOrDefault(member.key(), Backends.NONE);
    }

    /** Whether a Service of the claim is balanced, so that a node needs a ready balancer. */
    public boolean isBalanced(ClaimSpec claim) {
        return claim.services().stream().anyMatch(member -> backendsOf(member).way() == Backends.Way.BALANCED);
    }

    /** For each Service of the claim whose traffic cannot leave the node that it enters by, its pods or balancers by node. */
    public List<Map<String, Integer>> localPods(ClaimSpec claim, Family family) {
        return claim.services().stream()
                .filter(member -> member.localTo() != null || backendsOf(member).way() == Backends.Way.BALANCED)
                .map(member -> podsByNode(backendsOf(member), family))
                .toList();
    }

    /** Every node can refuse a connection, so a Service that refuses them gives its address no cause to move. */
    public Map<String, Integer> podsByNode(Backends service, Family family) {
        return service.way() == Backends.Way.REFUSED
                ? nodes.keySet().stream().collect(Collectors.toMap(node -> node, _ -> 1))
                : Endpoints.podsByNode(service.endpoints(), family);
    }

    /** The first Service's share of {@link #localPods}, on the nodes where all have pods. Null if traffic may leave its node. */
    public @Nullable Map<String, Integer> commonPods(ClaimSpec claim, Family family) {
        List<Map<String, Integer>> ofServices = localPods(claim, family);
        if (ofServices.isEmpty()) {
            return null;
        }
        Map<String, Integer> common = new TreeMap<>(ofServices.getFirst());
        ofServices.forEach(pods -> common.keySet().retainAll(pods.keySet()));
        return common;
    }

    public boolean anyPodServes(ClaimSpec claim, Family family) {
        return claim.services().stream()
                .anyMatch(member -> backendsOf(member).families().contains(family));
    }

    /** When the endpoints of any Service of the claim last changed. */
    public long lastChangeMs(ClaimSpec claim) {
        return claim.services().stream()
                .mapToLong(member -> backendsOf(member).changedMs())
                .max()
                .orElse(Long.MIN_VALUE);
    }
}
