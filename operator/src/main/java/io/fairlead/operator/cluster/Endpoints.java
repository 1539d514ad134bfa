package io.fairlead.operator.cluster;

import static java.util.stream.Collectors.toSet;

import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/** The nodes that have a Service's pods, from one EndpointSlice. */
public record Endpoints(Family family, Set<String> ready, Set<String> draining) {
    /** Like kube-proxy, falls back to terminating pods that still serve when no pod is ready. */
    public static Set<String> nodes(Collection<Endpoints> slices, Family family) {
        List<Endpoints> ofFamily =
                slices.stream().filter(slice -> slice.family == family).toList();
        Set<String> ready =
                ofFamily.stream().flatMap(slice -> slice.ready.stream()).collect(toSet());
        return ready.isEmpty()
                ? ofFamily.stream().flatMap(slice -> slice.draining.stream()).collect(toSet())
                : ready;
    }
}
