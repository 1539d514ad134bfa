package io.fairlead.operator.endpoints;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Family;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Where each Service's pods run, and when they last changed, from its EndpointSlices. */
public final class EndpointCache {
    /** @param fingerprint changes with whatever kube-proxy reads */
    private record Slice(Endpoints endpoints, List<String> servedPorts, int fingerprint) {}

    private final Map<String, Map<String, Slice>> slicesByService = new HashMap<>();
    private final Map<String, String> serviceBySlice = new HashMap<>();
    private final Map<String, Long> changedAtMs = new HashMap<>();
    private final BalancerGrace grace = new BalancerGrace();
    private final Predicate<String> isShadow;

    public EndpointCache(Predicate<String> isShadow) {
        this.isShadow = isShadow;
    }

    /** For a shadow, this includes the balancers that may only be restarting. */
    public synchronized Collection<Endpoints> withGrace(String service) {
        return grace.extend(service, of(service));
    }

    /** Returns the shadows for which such a balancer has stopped counting. */
    public List<String> endGrace(long nowMs) {
        return grace.expire(nowMs);
    }

    private void noteChange(String service, Collection<Endpoints> before, long nowMs) {
        if (isShadow.test(service)) {
            grace.changed(service, before, of(service), nowMs);
        }
    }

    public synchronized Collection<Endpoints> of(String service) {
        return slicesByService.getOrDefault(service, Map.of()).values().stream()
                .map(Slice::endpoints)
                .toList();
    }

    /** The names of the Service's ports that have an endpoint to send traffic to. */
    public synchronized Set<String> servedPorts(String service) {
        return slicesByService.getOrDefault(service, Map.of()).values().stream()
                .flatMap(slice -> slice.servedPorts.stream())
                .collect(toSet());
    }

    /** The IP families in which the Service has an endpoint to send traffic to. */
    public synchronized Set<Family> servedFamilies(String service) {
        return slicesByService.getOrDefault(service, Map.of()).values().stream()
                .filter(slice -> !slice.servedPorts.isEmpty())
                .map(slice -> slice.endpoints.family())
                .collect(toSet());
    }

    public synchronized long changedAtMs(String service) {
        return changedAtMs.getOrDefault(service, Long.MIN_VALUE);
    }

    /** What was there at the start is no change. */
    public synchronized void forgetTimes() {
        changedAtMs.clear();
    }

    /** Returns the Service, if its endpoints have changed. */
    public synchronized Optional<String> changed(EndpointSlice slice, long nowMs) {
        if ("FQDN".equals(slice.getAddressType())) {
            return Optional.empty();
        }
        List<String> ready = new ArrayList<>();
        List<String> draining = new ArrayList<>();
        SliceEntry.at(slice, 0)
                .filter(entry -> entry.serving() && !entry.node().isEmpty())
                .forEach(entry -> (entry.terminating() ? draining : ready).add(entry.node()));
        String service = slice.getMetadata().getNamespace() + "/"
                + slice.getMetadata().getLabels().get(SliceEntry.SERVICE_LABEL);
        if (!service.equals(serviceBySlice.get(Services.key(slice)))) {
            deleted(slice, nowMs);
        }
        serviceBySlice.put(Services.key(slice), service);
        Slice fresh = new Slice(
                new Endpoints(Family.valueOf(slice.getAddressType()), List.copyOf(ready), List.copyOf(draining)),
                SliceEntry.of(slice)
                        .filter(SliceEntry::serving)
                        .map(SliceEntry::portName)
                        .distinct()
                        .toList(),
                Objects.hash(slice.getEndpoints(), slice.getPorts()));
        Collection<Endpoints> before = of(service);
        if (fresh.equals(
                slicesByService.computeIfAbsent(service, _ -> new HashMap<>(2)).put(Services.key(slice), fresh))) {
            return Optional.empty();
        }
        changedAtMs.put(service, nowMs);
        noteChange(service, before, nowMs);
        return Optional.of(service);
    }

    public synchronized Optional<String> deleted(EndpointSlice slice, long nowMs) {
        String service = serviceBySlice.remove(Services.key(slice));
        if (service != null) {
            Collection<Endpoints> before = of(service);
            boolean anyLeft = slicesByService.computeIfPresent(service, (_, slices) -> {
                        slices.remove(Services.key(slice));
                        return slices.isEmpty() ? null : slices;
                    })
                    != null;
            changedAtMs.compute(service, (_, _) -> anyLeft ? nowMs : null);
            noteChange(service, before, nowMs);
        }
        return Optional.ofNullable(service);
    }
}
