package io.fairlead.cli.explain;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cli.OperatorState;
import io.fairlead.cli.RoleLeases;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.SpeakerFacts;
import io.fairlead.cluster.health.NodeCensus;
import io.fairlead.cluster.health.SpeakerHealth;
import io.fairlead.cluster.migration.ReportMigration;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Judges the nodes from one look at the Speakers, their Leases and the Nodes, where the operator watches them over time. */
final class ListedNodes {
    /**
     * What one speaker's objects say.
     *
     * @param renewing whether it has missed no renewal
     */
    private record Listed(String node, SpeakerFacts speaker, NodeReport report, boolean hasLease, boolean renewing) {}

    private final List<Listed> speakers;
    private final NodeCensus census = new NodeCensus();

    ListedNodes(Stream<Speaker> listed, Reply leases) {
        Map<String, JsonNode> byName = leases.items().collect(toMap(Json::name, lease -> lease, (one, _) -> one));
        Instant now = leases.sentAt();
        speakers = listed.map(speaker -> {
                    String node = speaker.getMetadata().getName();
                    JsonNode lease = byName.getOrDefault(Speaker.LEASE_PREFIX + node, MissingNode.getInstance());
                    long ageMs =
                            RoleLeases.age(lease, now).map(Duration::toMillis).orElse(Long.MAX_VALUE);
                    return new Listed(
                            node,
                            SpeakerFacts.of(speaker.orders(), speaker.getStatus()),
                            Optional.ofNullable(speaker.getStatus().report())
                                    .or(() -> ReportMigration.reportIn(Json.map(lease.at("/metadata/annotations"))))
                                    .orElse(NodeReport.NONE),
                            leases.forbidden() || ageMs < RoleLeases.term(lease).toMillis(),
                            leases.forbidden() || ageMs < Timers.IN_USE.outOfTouchMs());
                })
                .toList();
        speakers.stream().filter(Listed::hasLease).forEach(each -> census.hear(each.speaker, each.report));
    }

    /** The nodes that their partners hear. */
    Set<String> heard() {
        return speakers.stream().map(Listed::node).filter(census::isHeard).collect(toSet());
    }

    /**
     * One look cannot tell a restart on a node from a failure. A running operator can, and tells of a failure in its
     * conditions, so while one runs, a node with a flaw is taken to go on forwarding by its old rules.
     */
    NavigableMap<String, NodeFacts> facts(List<KubernetesNode> nodes, OperatorState operator) {
        Map<String, KubernetesNode> byName = nodes.stream().collect(toMap(KubernetesNode::name, node -> node));
        NavigableMap<String, NodeFacts> facts = new TreeMap<>();
        for (Listed each : speakers) {
            KubernetesNode node = byName.getOrDefault(each.node, KubernetesNode.unread(each.node));
            Fitness found = Fitness.of(
                    each.report,
                    census.anyProxyAnswers(),
                    node.shuttingDown(),
                    node.networkUnavailable(),
                    each.renewing || each.report.departure() == NodeReport.Departure.Replaced ? null : 0L);
            Set<String> up = each.speaker.sessions().stream()
                    .filter(session -> session.state() == BgpSession.State.Established)
                    .map(BgpSession::peer)
                    .collect(toSet());
            var verdict = new NodeCensus.Verdict(
                    SpeakerHealth.of(each.hasLease, census.seenAs(each.node)),
                    operator == OperatorState.Running ? found.withRulesKept() : found,
                    each.renewing,
                    up,
                    Set.of());
            facts.put(each.node, census.facts(node, each.speaker, each.report, verdict));
        }
        return facts;
    }
}
