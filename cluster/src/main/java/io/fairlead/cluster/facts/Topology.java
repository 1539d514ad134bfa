package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The cluster, as placement sees it.
 *
 * @param endpoints by the Service's namespace/name; for a balanced Service, those of the balancer
 * @param balanced whether a Service's traffic goes through the balancer
 * @param endpointsChangedMs when a Service's endpoints last changed, by the {@link ListeningClock}
 * @param hasPods whether a Service has a pod, on any node or none, that takes traffic which arrives in an IP family
 */
public record Topology(
        NavigableMap<String, NodeFacts> nodes,
        List<AdvertisementSpec> advertisements,
        Function<String, Collection<Endpoints>> endpoints,
        Predicate<String> balanced,
        ToLongFunction<String> endpointsChangedMs,
        BiPredicate<String, Family> hasPods,
        Map<String, BgpAdvertisementSpec> bgpAdvertisements) {
    

    /** For each Service of the claim whose traffic cannot leave the node that it enters by, its pods or balancers by node. */
    public List<Map<String, Integer>> localPods(ClaimSpec claim, Family family) {
        return claim.services().stream()
                .filter(member -> member.localTo() != null || balanced.test(member.key()))
                .map(member -> Endpoints.podsByNode(endpoints.apply(member.key()), family))
                .toList();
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

    /** Whether a Service of the claim is balanced, so that a node needs a ready balancer. */
    public boolean isBalanced(ClaimSpec claim) {
        return claim.services().stream().map(ClaimMember::key).anyMatch(balanced);
    }

    public boolean anyPodServes(ClaimSpec claim, Family family) {
        return claim.services().stream().anyMatch(member -> hasPods.test(member.key(), family));
    }

    /** When the endpoints of any Service of the claim last changed. */
    public long lastChangeMs(ClaimSpec claim) {
        return claim.services().stream()
                .map(ClaimMember::key)
                .mapToLong(endpointsChangedMs)
                .max()
                .orElse(Long.MIN_VALUE);
    }

    public boolean hasLease(String node) {
        NodeFacts facts = nodes.get(node);
        return facts != null && facts.hasLease();
    }

    public boolean mayYetReport(String node) {
        NodeFacts facts = nodes.get(node);
        return facts != null && facts.mayYetReport();
    }
}
