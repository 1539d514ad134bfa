package io.fairlead.operator.shadow;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.kube.cache.Revision;
import io.fairlead.kube.cache.WriteThroughCache;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.operator.endpoints.EndpointCache;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** The shadow Services that exist, by their origin's namespace/name. */
public final class ShadowCache {
    private record Known(Service shadow, long sinceMs) {}

    private final String namespace;
    private final EndpointCache endpoints;
    private final LongSupplier nowMs;
    private final WriteThroughCache<String, Known> byOrigin = new WriteThroughCache<>();

    /** It tells {@code endpoints} which way each origin's traffic goes. */
    public ShadowCache(String namespace, EndpointCache endpoints, LongSupplier nowMs) {
        this.namespace = namespace;
        this.endpoints = endpoints;
        this.nowMs = nowMs;
    }

    /** Takes a Service from the watch, or as a write returned it. Returns the origin, if it is a shadow. */
    public synchronized Optional<String> changed(Service service) {
        Optional<String> found = originOf(service);
        found.ifPresent(origin -> {
            long sinceMs = byOrigin.get(origin).map(Known::sinceMs).orElseGet(nowMs::getAsLong);
            if (byOrigin.put(origin, Revision.of(service), new Known(service, sinceMs))) {
                endpoints.shadowChanged(origin, Services.key(service), wayThrough(service));
            }
        });
        return found;
    }

    /** Returns the origin, if the Service was a shadow. */
    public synchronized Optional<String> deleted(Service service) {
        Optional<String> found = originOf(service);
        found.filter(origin -> byOrigin.deleted(origin, Revision.of(service)).isPresent())
                .ifPresent(origin -> endpoints.shadowDeleted(origin, Services.key(service)));
        return found;
    }

    private Optional<String> originOf(Service service) {
        return Services.isShadow(service, namespace)
                ? Optional.ofNullable(service.getMetadata().getAnnotations().get(Shadow.ORIGIN))
                : Optional.empty();
    }

    public List<String> origins() {
        return byOrigin.keys();
    }

    List<Service> all() {
        return byOrigin.values().stream().map(Known::shadow).toList();
    }

    public Optional<Service> of(String origin) {
        return byOrigin.get(origin).map(Known::shadow);
    }

    /** Returns the way that the origin's traffic takes, as far as its shadow has a say. */
    Backends.Way wayOf(String origin) {
        return of(origin).map(ShadowCache::wayThrough).orElse(Backends.Way.DIRECT);
    }

    static Backends.Way wayThrough(Service shadow) {
        if (Services.condition(shadow, Shadow.REFUSING).isPresent()) {
            return Backends.Way.REFUSED;
        }
        return Services.ingress(shadow).isEmpty() ? Backends.Way.DIRECT : Backends.Way.BALANCED;
    }

    /** Whether any shadow has the label without which no balancer hears of it. */
    public boolean needBalancers() {
        return all().stream()
                .anyMatch(shadow -> shadow.getMetadata().getLabels().containsKey(Shadow.CLASS));
    }

    /** Returns how long this process has known the origin's shadow. */
    Duration age(String origin) {
        return Duration.ofMillis(byOrigin.get(origin)
                .map(known -> nowMs.getAsLong() - known.sinceMs)
                .orElse(0L));
    }
}
