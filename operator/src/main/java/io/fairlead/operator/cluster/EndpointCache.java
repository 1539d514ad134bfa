package io.fairlead.operator.cluster;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Where each Service's pods run, from its EndpointSlices. */
final class EndpointCache {

    private final Map<String, Map<String, Endpoints>> slicesByService = new HashMap<>();
    private final Map<String, String> serviceBySlice = new HashMap<>();

    synchronized Collection<Endpoints> of(String service) {
        return List.copyOf(slicesByService.getOrDefault(service, Map.of()).values());
    }

    /** Returns the Service, if its nodes have changed. */
    synchronized Optional<String> changed(EndpointSlice slice) {
        if ("FQDN".equals(slice.getAddressType())) {
            return Optional.empty();
        }
        Set<String> ready = new HashSet<>();
        Set<String> draining = new HashSet<>();
        SliceEntry.at(slice, 0)
                .filter(entry -> entry.serving() && !entry.node().isEmpty())
                .forEach(entry -> (entry.terminating() ? draining : ready).add(entry.node()));
        String service = slice.getMetadata().getNamespace() + "/"
                + slice.getMetadata().getLabels().get(SliceEntry.SERVICE_LABEL);
        if (!service.equals(serviceBySlice.get(Services.key(slice)))) {
            deleted(slice);
        }
        serviceBySlice.put(Services.key(slice), service);
        Endpoints endpoints =
                new Endpoints(Family.valueOf(slice.getAddressType()), Set.copyOf(ready), Set.copyOf(draining));
        Endpoints before = slicesByService
                .computeIfAbsent(service, key -> new HashMap<>(2))
                .put(Services.key(slice), endpoints);
        return endpoints.equals(before) ? Optional.empty() : Optional.of(service);
    }

    synchronized Optional<String> deleted(EndpointSlice slice) {
        String service = serviceBySlice.remove(Services.key(slice));
        if (service != null) {
            slicesByService.computeIfPresent(service, (key, slices) -> {
                slices.remove(Services.key(slice));
                return slices.isEmpty() ? null : slices;
            });
        }
        return Optional.ofNullable(service);
    }
}
