package io.fairlead.operator.endpoints;

import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.model.addresses.Family;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Counts a node as having a balancer for a while after it has lost it, so that a restart moves no address. */
final class BalancerGrace {
    static final long GRACE_MS = 10_000;

    private record Place(Family family, String node) {}

    private final Map<String, Map<Place, Long>> lostAtMsByShadow = new HashMap<>();

    /** Takes the shadow's endpoints from before and after a change. */
    void changed(String shadow, Collection<Endpoints> before, Collection<Endpoints> after, long nowMs) {
        Map<Place, Long> lost = lostAtMsByShadow.computeIfAbsent(shadow, _ -> new HashMap<>());
        for (Family family : Family.values()) {
            Set<String> present = Endpoints.nodes(after, family);
            Endpoints.nodes(before, family).forEach(node -> lost.put(new Place(family, node), nowMs));
            present.forEach(node -> lost.remove(new Place(family, node)));
        }
    }

    /** Returns the shadows for which some node's time is up. */
    List<String> expire(long nowMs) {
        List<String> over = new ArrayList<>();
        lostAtMsByShadow.forEach((shadow, lost) -> {
            if (lost.values().removeIf(atMs -> nowMs - atMs >= GRACE_MS)) {
                over.add(shadow);
            }
        });
        lostAtMsByShadow.values().removeIf(Map::isEmpty);
        return over;
    }

    /** Returns the shadow's endpoints, and one on each node whose balancer may be restarting. */
    Collection<Endpoints> extend(String shadow, Collection<Endpoints> present) {
        Map<Place, Long> lost = lostAtMsByShadow.getOrDefault(shadow, Map.of());
        if (lost.isEmpty()) {
            return present;
        }
        List<Endpoints> all = new ArrayList<>();
        for (Family family : Family.values()) {
            List<String> nodes = new ArrayList<>();
            Endpoints.podsByNode(present, family)
                    .forEach((node, pods) -> nodes.addAll(Collections.nCopies(pods, node)));
            lost.keySet().stream().filter(place -> place.family == family).forEach(place -> nodes.add(place.node));
            all.add(new Endpoints(family, nodes, List.of()));
        }
        return all;
    }
}
