package io.fairlead.cluster.health;

import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.RoutePlan;
import io.fairlead.model.addresses.Ip;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * All that an address is judged by.
 *
 * @param nodes those that run a speaker, by name
 * @param endpointsChangedMs when the endpoints of its Services last changed, by the clock of the nodes' fitness
 * @param decision where the placer would have it held. Null for a command, which sees only where the address is.
 * @param routePlan where it should be advertised. Null likewise.
 */
public record AddressFacts(
        Ip address,
        ClaimSpec claim,
        @Nullable ClaimStatus status,
        SortedMap<String, NodeFacts> nodes,
        long endpointsChangedMs,
        @Nullable Decision decision,
        @Nullable RoutePlan routePlan) {

    /** The facts of an address that has just been through the placer. */
    public static AddressFacts placed(Topology topology, Decision decision) {
        PlacementInput input = decision.input();
        return new AddressFacts(
                input.address(),
                input.claim(),
                input.status(),
                topology.nodes(),
                topology.lastChangeMs(input.claim()),
                decision,
                new RoutePlan(topology, input));
    }

    /** The facts that a claim and the nodes give alone. */
    public static AddressFacts observed(Claim claim, SortedMap<String, NodeFacts> nodes) {
        return new AddressFacts(claim.address(), claim.spec(), claim.status(), nodes, Long.MIN_VALUE, null, null);
    }
}
