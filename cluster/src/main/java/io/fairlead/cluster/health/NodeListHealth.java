package io.fairlead.cluster.health;

import static io.fairlead.cluster.health.AddressHealth.finding;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.Collection;
import java.util.Optional;

/** The health of the nodes' own addresses. Nobody announces those, so each works if its node lives and forwards. */
final class NodeListHealth {
    private NodeListHealth() {}

    static Optional<Finding> of(Collection<NodeFacts> listed, long endpointsChangedMs) {
        for (NodeFacts node : listed) {
            if (node.isGone()) {
                return finding(
                        Reason.SpeakerSilent,
                        "Node %s may be down, since its speaker is silent, and the Service still shows its address. %s"
                                .formatted(node.name(), NodeFacts.CHECK_SPEAKERS));
            }
            Fitness.Flaw flaw = node.fitness().flawFor(endpointsChangedMs).orElse(null);
            if (flaw != null) {
                return finding(
                        Reason.NodeUnfit,
                        "%s, and the Service still shows its address. %s".formatted(flaw.of(node.name()), flaw.cure));
            }
        }
        return finding(Reason.Announced, "The nodes answer for their own addresses, and forward the traffic.")
                .filter(_ -> !listed.isEmpty());
    }
}
