package io.fairlead.cluster.facts;

import static java.util.stream.Collectors.toMap;

import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The node of each of a Service's pods, from one EndpointSlice. */
public record Endpoints(Family family, Collection<String> ready, Collection<String> draining) {
    /** Like kube-proxy, falls back to terminating pods that still serve when no pod is ready. */
    public static Map<String, Integer> podsByNode(Collection<Endpoints> slices, Family family) {
        List<Endpoints> ofFamily =
                slices.stream().filter(slice -> slice.family == family).toList();
        boolean anyReady = ofFamily.stream().anyMatch(slice -> !slice.ready.isEmpty());
        return ofFamily.stream()
                .flatMap(slice -> (anyReady ? slice.ready : slice.draining).stream())
                .collect(toMap(node -> node, _ -> 1, Integer::sum));
    }

    public static Set<String> nodes(Collection<Endpoints> slices, Family family) {
        return podsByNode(slices, family).keySet();
    }
}
