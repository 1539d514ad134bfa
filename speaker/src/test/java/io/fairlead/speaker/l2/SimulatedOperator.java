package io.fairlead.speaker.l2;

import static java.util.stream.Collectors.toSet;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerStatus.PeerState;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.nodes.Liveness;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Shows the simulated cluster to the operator's real {@link Placer}. Each address has a Service with policy Local. */
final class SimulatedOperator {
    final Set<String> cordoned = new HashSet<>();
    final Set<String> unfit = new HashSet<>();
    /** The nodes with a ready pod. An address that is not listed has one on every node. */
    final Map<Ip, Set<String>> pods = new HashMap<>();

    private final SimulatedLan lan;
    private final Liveness liveness = new Liveness();
    /** What each address was last placed from, since placing is slow and the same facts give the same result. */
    private final Map<Ip, List<Object>> placedFrom = new HashMap<>();

    private Map<String, NodeFacts> lastNodes = Map.of();

    SimulatedOperator(SimulatedLan lan) {
        this.lan = lan;
    }

    /** Takes the nodes whose speakers reach the API server just now. */
    void placeAll(List<SimulatedLan.Node> inReach) {
        Map<String, Set<PeerState>> seenAs = new HashMap<>();
        for (SimulatedLan.Node node : inReach) {
            liveness.leaseRenewed(node.name, false, lan.nowMs);
            node.machine
                    .partners()
                    .forEach(seen -> seenAs.computeIfAbsent(seen.node(), _ -> new HashSet<>())
                            .add(seen.state()));
        }
        Set<String> owing = lan.claims.values().stream()
                .filter(claim -> !claim.isAcknowledged())
                .map(Assignment::reporter)
                .filter(Objects::nonNull)
                .collect(toSet());
        liveness.tick(owing, lan.nowMs);
        Map<String, NodeFacts> nodes = new TreeMap<>();
        for (SimulatedLan.Node node : lan.nodes) {
            NodeFacts.Health health = liveness.health(node.name, seenAs.getOrDefault(node.name, Set.of()), lan.nowMs);
            nodes.put(
                    node.name,
                    TestFacts.node(node.name).cordoned(cordoned.contains(node.name)).links(node.link).health(health).fitness(unfit.contains(node.name)
                                    ? new Fitness(Fitness.Flaw.PROXY_SILENT, false, null, Set.of())
                                    : Fitness.FIT).build());
        }
        if (!nodes.equals(lastNodes)) {
            lastNodes = nodes;
            placedFrom.clear();
        }
        lan.claims.replaceAll((address, claim) -> {
            Set<String> ready = pods.getOrDefault(address, lastNodes.keySet());
            List<Object> facts = List.of(claim, ready);
            return facts.equals(placedFrom.put(address, facts))
                    ? claim
                    : new Assignment(address, place(claim, nodes, ready), true, claim.status());
        });
    }

    private Placement place(Assignment claim, Map<String, NodeFacts> nodes, Set<String> ready) {
        Ip address = claim.address();
        ClaimMember service = new ClaimMember("default", "web", "uid", "1", null, null, List.of(), "app=web");
        ClaimSpec spec = new ClaimSpec(address.toString(), "pool", List.of(service), true, true, claim.placement());
        Topology topology =
                TestFacts.topology(nodes.values(), List.of(new Endpoints(address.family(), ready, Set.of())));
        return new Placer(
                        topology,
                        new PlacementInput(
                                address, spec, claim.status(), Map.of(), List.of(Map.of()), null))
                .place(node -> (int) lan.claims.values().stream()
                        .filter(each -> node.equals(each.placement().holder()))
                        .count())
                .placement();
    }
}
