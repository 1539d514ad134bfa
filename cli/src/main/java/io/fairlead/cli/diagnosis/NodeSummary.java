package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.nodes.Fitness;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
        NotReady,
        NoSpeaker,
        Fit
    }

    /** By name. A user who may not list Nodes still sees those that have a speaker. */
    public static List<NodeSummary> allOf(Installation installation) {
        Map<String, Installation.SpeakerView> speakers =
                installation.speakers().stream().collect(toMap(Installation.SpeakerView::node, each -> each));
        boolean anyProxyAnswers = speakers.values().stream()
                .anyMatch(each -> !each.silent() && each.serviceProxy() == NodeReport.ServiceProxy.Healthy);
        Map<String, List<String>> held = installation.claims().stream()
                .filter(claim -> claim.holder() != null)
                .sorted(Comparator.comparing(claim -> Ip.parse(claim.address())))
                .collect(groupingBy(claim -> String.valueOf(claim.holder()), mapping(Installation.Claim::address, toList())));
        Stream<Installation.NodeView> nodes = installation.unread().contains("nodes")
                ? speakers.keySet().stream().map(name -> new Installation.NodeView(name, Map.of(), false, false, false))
                : installation.nodes().stream();
        return nodes.sorted(Comparator.comparing(Installation.NodeView::name))
                .map(node ->
                        of(node, speakers.get(node.name()), anyProxyAnswers, held.getOrDefault(node.name(), List.of())))
                .toList();
    }

    private static NodeSummary of(
            Installation.NodeView node, Installation.@Nullable SpeakerView speaker, boolean anyProxyAnswers, List<String> addresses) {
        State state = State.NoSpeaker;
        String why = null;
        if (speaker != null) {
            Fitness.Flaw flaw = Fitness.of(
                            new NodeReport(speaker.serviceProxy(), Set.of()),
                            anyProxyAnswers,
                            node.networkUnavailable(),
                            null)
                    .flaw();
            if (speaker.silent()) {
                state = State.Silent;
            } else if (flaw != null) {
                state = State.Unfit;
                why = flaw.of(node.name()) + ". " + flaw.cure;
            } else {
                state = node.notReady() ? State.NotReady : State.Fit;
            }
        }
        return new NodeSummary(node.name(), state, why, node.cordoned(), node.excluded(), addresses);
    }
}
