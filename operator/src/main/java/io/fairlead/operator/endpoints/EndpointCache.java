package io.fairlead.operator.endpoints;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.kube.cache.FrozenMap;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.kube.readers.Slices;
import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Derives each Service's {@link Backends} from its EndpointSlices, and from those of its shadow. */
public final class EndpointCache {
    /** @param fingerprint changes with whatever kube-proxy reads */
    private record Slice(Endpoints endpoints, List<String> servedPorts, int fingerprint) {}

    private record Detour(String shadow, Backends.Way way) {}

    private final Map<String, Map<String, Slice>> slicesByService = new HashMap<>();
    private final Map<String, String> serviceBySlice = new HashMap<>();
    private final Map<String, Long> changedAtMs = new HashMap<>();
    private final Map<String, Detour> detourByOrigin = new HashMap<>();
    private final Map<String, String> originByShadow = new HashMap<>();
    private final BalancerGrace grace = new BalancerGrace();
    private volatile FrozenMap<String, Backends> backends = new FrozenMap<>();

    /** Returns those of every Service as they are now, by namespace/name. Later changes do not show in it. */
    public Map<String, Backends> backends() {
        return backends;
    }

    /** Takes the namespace/name of a Service and of its shadow, and what that does to its traffic. */
    public synchronized void shadowChanged(String origin, String shadow, Backends.Way way) {
        detourByOrigin.put(origin, new Detour(shadow, way));
        originByShadow.put(shadow, origin);
        derive(origin);
    }

    public synchronized void shadowDeleted(String origin, String shadow) {
        detourByOrigin.remove(origin);
        originByShadow.remove(shadow);
        derive(origin);
    }

    /** Returns the Service that this one is the shadow of, if it is a shadow. */
    public synchronized Optional<String> originOf(String service) {
        return Optional.ofNullable(originByShadow.get(service));
    }

    /** Returns the shadows for which a balancer that seemed to be restarting has stopped counting. */
    public synchronized List<String> endGrace(long nowMs) {
        List<String> shadows = grace.expire(nowMs);
        shadows.forEach(shadow -> originOf(shadow).ifPresent(this::derive));
        return shadows;
    }

    private void noteChange(String service, Collection<Endpoints> before, long nowMs) {
        originOf(service).ifPresent(origin -> {
            grace.changed(service, before, of(service), nowMs);
            derive(origin);
        });
        derive(service);
    }

    private void derive(String service) {
        Detour detour = detourByOrigin.getOrDefault(service, new Detour(service, Backends.Way.DIRECT));
        boolean balanced = detour.way == Backends.Way.BALANCED;
        String entry = balanced ? detour.shadow : service;
        Set<Family> served = servedFamilies(service);
        Backends fresh = new Backends(
                detour.way,
                grace.extend(entry, of(entry)),
                Math.max(changedAtMs(service), changedAtMs(entry)),
                // The balancer reaches pods of either family.
                balanced && !served.isEmpty() ? Set.of(Family.values()) : served);
        backends = backends.with(service, fresh.equals(Backends.NONE) ? null : fresh);
    }

    private Stream<Slice> slices(String service) {
        return slicesByService.getOrDefault(service, Map.of()).values().stream();
    }

    /** Returns the Service's own endpoints. */
    public synchronized Collection<Endpoints> of(String service) {
        return slices(service).map(Slice::endpoints).toList();
    }

    /** The names of the Service's ports that have an endpoint to send traffic to. */
    public synchronized Set<String> servedPorts(String service) {
        return slices(service).flatMap(slice -> slice.servedPorts.stream()).collect(toSet());
    }

    /** The IP families in which the Service has an endpoint to send traffic to. */
    private Set<Family> servedFamilies(String service) {
        return slices(service)
                .filter(slice -> !slice.servedPorts.isEmpty())
                .map(slice -> slice.endpoints.family())
                .collect(Collectors.toUnmodifiableSet());
    }

    private long changedAtMs(String service) {
        return changedAtMs.getOrDefault(service, Long.MIN_VALUE);
    }

    /** What was there at the start is no change. */
    public synchronized void forgetTimes() {
        changedAtMs.clear();
        slicesByService.keySet().forEach(this::derive);
    }

    /** Returns the Service, if its endpoints have changed. */
    public synchronized Optional<String> changed(EndpointSlice slice, long nowMs) {
        if ("FQDN".equals(slice.getAddressType())) {
            return Optional.empty();
        }

        String service = Slices.serviceOf(slice);
        if (!service.equals(serviceBySlice.get(Services.key(slice)))) {
            deleted(slice, nowMs);
        }
        serviceBySlice.put(Services.key(slice), service);
        Slice fresh = new Slice(
                Slices.endpoints(slice),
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
