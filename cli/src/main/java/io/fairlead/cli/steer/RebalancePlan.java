package io.fairlead.cli.steer;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.fairlead.cli.diagnosis.NodeSummary;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.model.claim.Announcers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** How many addresses each fit node holds, and the moves that would make that even. */
final class RebalancePlan {
    /** A Service's addresses move together. */
    record Step(String service, List<Installation.Claim> claims, String to) {
        List<String> addresses() {
            return claims.stream().map(Installation.Claim::address).toList();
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

    /** @param pinned Services, as namespace/name */
    RebalancePlan(Installation installation, Set<String> pinned) {
        for (NodeSummary node : NodeSummary.allOf(installation)) {
            if (node.state() == NodeSummary.State.Fit && !node.cordoned() && !node.excluded()) {
                load.put(node.name(), node.addresses().size());
            }
        }
        List<String> withPreferences = installation.pools().stream()
                .filter(pool -> installation.advertisements().values().stream()
                        .anyMatch(each ->
                                !each.preferredNodeSelectors().isEmpty() && each.selects(pool.name(), pool.labels())))
                .map(Installation.Pool::name)
                .toList();
        installation.claims().stream()
                .filter(claim -> !claim.services().isEmpty())
                .collect(groupingBy(claim -> claim.services().getFirst(), TreeMap::new, toList()))
                .forEach((service, claims) -> {
                    boolean free = claims.stream()
                            .allMatch(claim -> claim.holder() != null
                                    && load.containsKey(claim.holder())
                                    && !withPreferences.contains(claim.pool())
                                    && claim.services().stream().noneMatch(pinned::contains));
                    load.keySet().stream()
                            .filter(node -> free && claims.stream().allMatch(claim -> mayTake(node, claim)))
                            .forEach(node -> possible.add(new Step(service, claims, node)));
                });
    }

    private static boolean mayTake(String node, Installation.Claim claim) {
        return node.equals(claim.holder())
                || claim.standbys().contains(node)
                || claim.standbys().size() >= Announcers.MOST_STANDBYS;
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
        for (Installation.Claim claim : step.claims) {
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
