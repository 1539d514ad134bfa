package io.fairlead.cli.steer;

import static java.util.stream.Collectors.toMap;

import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cli.diagnosis.NodeSummary;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How many addresses each fit node holds, and the moves that would make that even. */
final class RebalancePlan {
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

    private final Map<String, Integer> load = new TreeMap<>();
    private final List<Step> possible = new ArrayList<>();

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
            Set<String> targets = new TreeSet<>(claims.isEmpty() ? Set.of() : load.keySet());
            for (Claim claim : claims) {
                Map<String, String> labels =
                        poolLabels.getOrDefault(claim.spec().pool(), Map.of());
                targets.retainAll(targets(claim, labels, facts, namespace));
            }
            targets.forEach(node -> possible.add(new Step(service, claims, node)));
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

    /** The move that evens the load most, if any evens it at all. */
    Optional<Step> next() {
        return possible.stream()
                .min(Comparator.comparingInt(this::growthOfSquares))
                .filter(step -> growthOfSquares(step) < 0);
    }

    /** The sum of the loads' squares is least when they are even. */
    private int growthOfSquares(Step step) {
        return changes(step).entrySet().stream()
                .mapToInt(change -> change.getValue() * (2 * load.getOrDefault(change.getKey(), 0) + change.getValue()))
                .sum();
    }

    private static Map<String, Integer> changes(Step step) {
        Map<String, Integer> changes = new HashMap<>();
        for (Claim claim : step.claims) {
            changes.merge(String.valueOf(claim.holder()), -1, Integer::sum);
            changes.merge(step.to, 1, Integer::sum);
        }
        return changes;
    }

    /** No Service is moved twice. */
    void done(Step step) {
        changes(step).forEach((node, change) -> load.merge(node, change, Integer::sum));
        possible.removeIf(each -> each.service.equals(step.service));
    }

    void refused(Step step) {
        possible.remove(step);
    }
}
