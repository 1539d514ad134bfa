package io.fairlead.cluster.health;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.SpeakerFacts;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts each node's facts together from what all speakers say at one moment, for the operator and for the commands. */
public final class NodeCensus {
    /**
     * What the operator finds by watching a node, and a command must tell from one look.
     *
     * @param renewing whether its speaker has missed no renewal of its Lease
     * @param steady as in {@link NodeBgp}, like {@code lost}
     */
    public record Verdict(
            NodeFacts.Health health, Fitness fitness, boolean renewing, Set<String> steady, Set<String> lost) {}

    private final Map<String, Set<SpeakerStatus.PeerState>> seenAs = new HashMap<>();
    private boolean anyProxyAnswers;

    /** Takes the word of a speaker that has a Lease. All of those come before the first question. */
    public void hear(SpeakerFacts speaker, NodeReport report) {
        speaker.partners()
                .forEach(partner -> seenAs.computeIfAbsent(partner.node(), _ -> new HashSet<>())
                        .add(partner.state()));
        anyProxyAnswers |= report.serviceProxy() == NodeReport.ServiceProxy.Healthy;
    }

    /** What the node's partners say of it. */
    public Set<SpeakerStatus.PeerState> seenAs(String node) {
        return seenAs.getOrDefault(node, Set.of());
    }

    public boolean isHeard(String node) {
        return SpeakerHealth.isHeard(seenAs(node));
    }

    /** Whether the service proxy of some node has a health port. */
    public boolean anyProxyAnswers() {
        return anyProxyAnswers;
    }

    public NodeFacts facts(KubernetesNode node, SpeakerFacts speaker, NodeReport report, Verdict verdict) {
        // A speaker that has missed a renewal may be dead, and its sessions with it, unless its partners hear it.
        boolean alive = verdict.renewing || isHeard(node.name());
        return new NodeFacts(
                node.name(),
                node.labels(),
                node.cordoned(),
                speaker.links(),
                speaker.waysBack(),
                verdict.health,
                verdict.fitness,
                new NodeBgp(
                        speaker.orders(),
                        alive ? speaker.sessions() : List.of(),
                        NodeBgp.routerIdOf(node.name(), node.addresses()),
                        verdict.steady,
                        verdict.lost,
                        report.holdsRoutesBack()),
                report.deprecatedPrefixes());
    }
}
