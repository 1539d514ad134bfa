package io.fairlead.cli.steer;

import static java.util.stream.Collectors.toMap;

import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cli.diagnosis.NodeSummary;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many addresses each fit node holds, and the moves that would make that even. */
final class RebalancePlan {
    private static final Comparator<Step> BY_NAME =
            Comparator.comparing(Step::service).thenComparing(Step::to);

    /** A Service's addresses move together. */
    record Step(String service, List<Claim> claims, String to) {
        List<String> addresses() {
            return claims.stream().map(claim -> claim.spec().address()).toList();
        }

        List<String> from() {
            return claims.stream()
                    .map(claim -> String.valueOf(claim.holder()))
                    .filter(node -> !node.equals(to))
                    .distinct()
                    .toList();
        }
    }

    /** From the holders of a Service's addresses to one node. All steps that go the same way change the load alike. */
    private record Way(List<String> from, String to) {
        static Way of(List<Claim> claims, String to) {
            return new Way(
                    claims.stream().map(claim -> String.valueOf(claim.holder())).toList(), to);
        }

        Map<String, Integer> changes() {
            Map<String, Integer> changes = new HashMap<>(Map.of(to, from.size()));
            from.forEach(node -> changes.merge(node, -1, Integer::sum));
            return changes;
        }
    }

    /** The steps that go one way, in the order of their Services' names. */
    private record Lane(Map<String, Integer> changes, Deque<Step> steps) {}

    private final Map<String, Integer> load = new HashMap<>();
    private final Map<Way, Lane> lanes = new HashMap<>();

    /** @param namespace the only one whose Services may move, or null for all */
    RebalancePlan(Installation installation, PlacerFacts facts, @Nullable String namespace) {
        for (NodeSummary node : NodeSummary.allOf(installation)) {
            if (node.state() == NodeSummary.State.Fit && !node.cordoned() && !node.excluded()) {
                load.put(node.name(), node.addresses().size());
            }
        }
        Map<String, Map<String, String>> poolLabels =
                installation.pools().stream().collect(toMap(Installation.Pool::name, Installation.Pool::labels));
        new TreeMap<>(installation.claimsByService()).forEach((service, shown) -> {
            List<Claim> claims = shown.stream()
                    .filter(claim -> claim.spec().services().getFirst().key().equals(service))
                    .toList();
            Set<String> targets = new HashSet<>(claims.isEmpty() ? Set.of() : load.keySet());
            for (Claim claim : claims) {
                Map<String, String> labels =
                        poolLabels.getOrDefault(claim.spec().pool(), Map.of());
                targets.retainAll(targets(claim, labels, facts, namespace));
            }
            targets.forEach(node -> lanes.computeIfAbsent(
                            Way.of(claims, node), way -> new Lane(way.changes(), new ArrayDeque<>()))
                    .steps
                    .add(new Step(service, claims, node)));
        });
    }

    /** The holder, and the nodes that the placer finds as good. Empty if the address is to be left alone. */
    private Set<String> targets(
            Claim claim, Map<String, String> poolLabels, PlacerFacts facts, @Nullable String namespace) {
        List<ServiceFacts> services = claim.spec().services().stream()
                .flatMap(member -> Stream.ofNullable(facts.services().get(member.key())))
                .toList();
        String holder = claim.holder();
        if (holder == null
                || !load.containsKey(holder)
                || services.stream()
                        .anyMatch(each ->
                                each.pin() != null || (namespace != null && !namespace.equals(each.namespace())))
                || facts.topology().advertisements().stream()
                        .anyMatch(each -> !each.preferredNodeSelectors().isEmpty()
                                && each.selects(claim.spec().pool(), poolLabels))) {
            return Set.of();
        }
        Set<String> targets = new HashSet<>(
                new Placer(facts.topology(), PlacementInput.of(claim, poolLabels, services)).asGoodAsHolder());
        targets.add(holder);
        return targets;
    }

    Map<String, Integer> load() {
        return new TreeMap<>(load);
    }

    /** The move that evens the load most, if any evens it at all. The cost does not grow with the Services. */
    Optional<Step> next() {
        Step best = null;
        int least = 0;
        for (Lane lane : lanes.values()) {
            int growth = growthOfSquares(lane.changes);
            Step step = lane.steps.getFirst();
            if (growth < least || (growth == least && best != null && BY_NAME.compare(step, best) < 0)) {
                best = step;
                least = growth;
            }
        }
        return Optional.ofNullable(best);
    }

    /** The sum of the loads' squares is least when they are even. */
    private int growthOfSquares(Map<String, Integer> changes) {
        int growth = 0;
        for (var change : changes.entrySet()) {
            growth += change.getValue() * (2 * load.getOrDefault(change.getKey(), 0) + change.getValue());
        }
        return growth;
    }

    /** No Service is moved twice. */
    void done(Step step) {
        Way.of(step.claims, step.to).changes().forEach((node, change) -> load.merge(node, change, Integer::sum));
        load.keySet().forEach(node -> ruleOut(new Step(step.service, step.claims, node)));
    }

    void ruleOut(Step step) {
        lanes.computeIfPresent(Way.of(step.claims, step.to), (_, lane) -> {
            lane.steps.remove(step);
            return lane.steps.isEmpty() ? null : lane;
        });
    }
}
