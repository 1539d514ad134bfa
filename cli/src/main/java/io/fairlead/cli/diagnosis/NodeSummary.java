package io.fairlead.cli.diagnosis;

import io.fairlead.api.Names;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.health.SpeakerHealth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node, and the addresses that it answers for. The names are those of {@code status -o json}.
 *
 * @param why for an unfit node, the cause and the cure
 */
public record NodeSummary(
        String name, State state, @Nullable String why, boolean cordoned, boolean excluded, List<String> addresses) {
    /** The worst first. */
    public enum State {
        Silent,
        Unfit,
        OutOfTouch,
        NotReady,
        NoSpeaker,
        Fit
    }

    /** By name. A user who may not list Nodes still sees those that have a speaker. */
    public static List<NodeSummary> allOf(Installation installation) {
        Map<String, List<String>> held = new HashMap<>();
        installation.claimsByService().values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(Claim::address))
                .distinct()
                .forEach(claim -> Optional.ofNullable(claim.holder())
                        .ifPresent(node -> held.computeIfAbsent(node, _ -> new ArrayList<>())
                                .add(claim.address().toString())));
        Stream<KubernetesNode> nodes = installation.unread().contains("nodes")
                ? installation.speakers().keySet().stream().map(KubernetesNode::unread)
                : installation.nodes().stream();
        return nodes.sorted(Comparator.comparing(KubernetesNode::name))
                .map(node ->
                        of(node, installation.speakers().get(node.name()), held.getOrDefault(node.name(), List.of())))
                .toList();
    }

    private static NodeSummary of(KubernetesNode node, @Nullable NodeFacts speaker, List<String> addresses) {
        Fitness.Flaw flaw = speaker == null ? null : speaker.fitness().flaw();
        State state;
        String why = null;
        if (speaker == null) {
            state = State.NoSpeaker;
        } else if (speaker.health() == NodeFacts.Health.SILENT) {
            state = State.Silent;
        } else if (flaw != null) {
            state = State.Unfit;
            why = flaw.withCure(node.name());
        } else if (SpeakerHealth.isOutOfTouch(speaker)) {
            state = State.OutOfTouch;
        } else {
            state = node.readiness() == KubernetesNode.Readiness.READY ? State.Fit : State.NotReady;
        }
        boolean excluded = node.labels().containsKey(Names.EXCLUDE_NODE_LABEL);
        return new NodeSummary(node.name(), state, why, node.cordoned(), excluded, addresses);
    }
}
