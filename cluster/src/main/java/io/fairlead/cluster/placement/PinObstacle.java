package io.fairlead.cluster.placement;

import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.text.Spelling;
import io.fairlead.model.text.Text;
import java.util.Optional;

/** Tells why an address is not on the node that it is pinned to. */
public final class PinObstacle {
    private PinObstacle() {}

    /** Empty if it has no pin, is there, or is on its way. */
    public static Optional<String> of(Topology topology, PlacementInput input, NodeFacts holder) {
        String pin = input.pin();
        if (pin == null
                || pin.equals(holder.name())
                || pin.equals(new Placer(topology, input).place(_ -> 0).holder())) {
            return Optional.empty();
        }
        NodeFacts node = topology.nodes().get(pin);
        if (node == null) {
            return Optional.of("It is pinned to %s, and no node of that name runs a speaker.%s"
                    .formatted(
                            Text.quote(pin),
                            Spelling.didYouMean(pin, topology.nodes().keySet())));
        }
        return why(node, holder, new Eligibility(topology, input))
                .map(why -> "It is pinned to node %s, which cannot take it. %s".formatted(pin, why));
    }

    private static Optional<String> why(NodeFacts node, NodeFacts holder, Eligibility eligibility) {
        if (!eligibility.isAdvertised(node)) {
            return Optional.of("No advertisement of its pool allows that node.");
        }
        if (!eligibility.isConnected(node)) {
            return Optional.of("That node has no interface for it.");
        }
        if (!eligibility.isEligible(node)) {
            return Optional.of(
                    eligibility.needsBalancer
                            ? "That node has no ready balancer."
                            : "That node has no ready pod of the Service.");
        }
        if (node.health() != NodeFacts.Health.RESPONSIVE) {
            return Optional.of("The speaker there is silent, or has only just come back.");
        }
        if (!eligibility.inSubnet(node) && eligibility.inSubnet(holder)) {
            return Optional.of("That node is outside the address's subnet.");
        }
        return eligibility
                .flaw(node)
                .map(flaw -> flaw.of(node.name()) + ". " + flaw.cure)
                .or(() -> when(!node.fitness().suitsANewAddress(), "That node is out of touch with the API server."))
                .or(() -> when(
                        node.fitness().wavering(),
                        "Its service proxy, its network plugin or its speaker is restarting."))
                .or(() -> when(eligibility.isUnrouted(node), "That node has no BGP session that carries it."))
                .or(() -> when(node.cordoned(), "That node is cordoned."));
    }

    private static Optional<String> when(boolean holds, String why) {
        return holds ? Optional.of(why) : Optional.empty();
    }
}
