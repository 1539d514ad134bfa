package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.api.v1beta1.ProbeStatus.Result;
import io.fairlead.cli.diagnosis.Diagnosis.PodShare;
import io.fairlead.cli.diagnosis.Problem.Hop;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Reads the node-by-pod table for paths that are broken. */
final class NetworkChecks {
    private NetworkChecks() {}

    static List<Problem> run(Evidence evidence, List<Diagnosis.PortPath> ports) {
        ProbeStatus probe = evidence.probe();
        if (probe == null) {
            return evidence.whyNoProbe().isEmpty()
                    ? List.of()
                    : List.of(Hop.Network.note(
                            "NotProbed", "The pods were not tried from the nodes. " + evidence.whyNoProbe()));
        }
        List<Problem> problems = new ArrayList<>();
        brokenPaths(ports).ifPresent(problems::add);
        if (probe.nodes().isEmpty()) {
            problems.add(Hop.Network.note(
                    "NotProbed", "The pods were not tried from the nodes, because none runs a speaker."));
        }
        if (!probe.unanswered().isEmpty()) {
            String message = "No answer came from the speaker on %s. %s"
                    .formatted(Text.some(probe.unanswered()), NodeFacts.CHECK_SPEAKERS);
            // A holder that its partners hear has lost only the API server.
            boolean holds = evidence.holder()
                    .filter(probe.unanswered()::contains)
                    .filter(node -> !evidence.installation().heard().contains(node))
                    .isPresent();
            String reason = Reason.SpeakerSilent.name();
            problems.add(holds ? Hop.Announcement.fault(reason, message) : Hop.Network.warning(reason, message));
        }
        if (probe.partial()) {
            problems.add(Hop.Network.note(
                    "PartlyProbed",
                    "At most %d endpoints are tried, from at most %d nodes."
                            .formatted(ProbeStatus.MAX_TARGETS, ProbeStatus.MAX_NODES)));
        }
        return problems;
    }

    private static Optional<Problem> brokenPaths(List<Diagnosis.PortPath> ports) {
        Map<String, Set<String>> lostByNode = new TreeMap<>();
        boolean onlyBetweenNodes = true;
        for (PodShare pod : ports.stream()
                .flatMap(port -> port.inUse().stream())
                .filter(pod -> !PodChecks.isClosed(pod))
                .toList()) {
            for (var attempt : pod.fromNodes().entrySet()) {
                if (PodShare.failed(attempt.getValue())) {
                    lostByNode
                            .computeIfAbsent(attempt.getKey(), _ -> new TreeSet<>())
                            .add(pod.node().isEmpty() ? pod.pod() : pod.pod() + " on " + pod.node());
                    onlyBetweenNodes &= pod.fromNodes().get(pod.node()) == Result.Connected;
                }
            }
        }
        if (lostByNode.isEmpty()) {
            return Optional.empty();
        }
        String paths = lostByNode.entrySet().stream()
                .limit(10)
                .map(lost -> "%s cannot reach %s.".formatted(lost.getKey(), Text.some(lost.getValue())))
                .collect(joining(" "));
        String cure = onlyBetweenNodes
                ? "Each of these pods answers its own node, so traffic between nodes is lost. Check the network plugin's pods, each node's firewall and IP forwarding (VXLAN needs UDP 4789 or 8472), and any NetworkPolicy."
                : "Check that the pods run, then the network plugin and any NetworkPolicy.";
        return Optional.of(Hop.Network.fault("PodsUnreachable", paths + " " + cure));
    }
}
