package io.fairlead.operator.shadow;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.Shadow;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The shadow Services that exist, by their origin's namespace/name. */
public final class ShadowCache {
    private static final int MAX_REMEMBERED_DELETIONS = 256;

    private record Known(Service shadow, long sinceNanos) {}

    private final String namespace;
    private final Map<String, Known> byOrigin = new HashMap<>();
    private final Map<String, String> originByKey = new HashMap<>();

    /** The answer to a write can arrive after the news that the shadow has gone, and must not bring it back. */
    private final LinkedHashSet<String> deletedUids = new LinkedHashSet<>();

    public ShadowCache(String namespace) {
        this.namespace = namespace;
    }

    /** Takes a Service from the watch, or as a write returned it. Returns the origin, if it is a shadow. */
    public synchronized Optional<String> changed(Service service) {
        String origin = originOf(service);
        if (origin != null && !deletedUids.contains(service.getMetadata().getUid())) {
            originByKey.put(Services.key(service), origin);
            // The watch may still be delivering what came before our own last write.
            byOrigin.merge(
                    origin,
                    new Known(service, System.nanoTime()),
                    (old, _) -> version(old.shadow) > version(service) ? old : new Known(service, old.sinceNanos));
        }
        return Optional.ofNullable(origin);
    }

    public synchronized Optional<String> deleted(Service service) {
        String origin = originOf(service);
        if (origin == null) {
            return Optional.empty();
        }
        deletedUids.add(service.getMetadata().getUid());
        if (deletedUids.size() > MAX_REMEMBERED_DELETIONS) {
            deletedUids.removeFirst();
        }
        if (of(origin)
                .filter(known -> deletedUids.contains(known.getMetadata().getUid()))
                .isPresent()) {
            byOrigin.remove(origin);
            originByKey.remove(Services.key(service));
        }
        return Optional.of(origin);
    }

    private @Nullable String originOf(Service service) {
        return Services.isShadow(service, namespace)
                ? service.getMetadata().getAnnotations().get(Shadow.ORIGIN)
                : null;
    }

    public synchronized Optional<String> originOf(String shadowKey) {
        return Optional.ofNullable(originByKey.get(shadowKey));
    }

    private static long version(Service service) {
        return Long.parseLong(service.getMetadata().getResourceVersion());
    }

    public synchronized List<String> origins() {
        return List.copyOf(byOrigin.keySet());
    }

    public synchronized List<Service> all() {
        return byOrigin.values().stream().map(Known::shadow).toList();
    }

    public synchronized Optional<Service> of(String origin) {
        return Optional.ofNullable(byOrigin.get(origin)).map(Known::shadow);
    }

    /** The shadow, while the origin's traffic goes through it to the balancers. */
    public Optional<Service> carrying(String origin) {
        return of(origin).filter(shadow -> !Services.ingress(shadow).isEmpty() && !isRefusing(shadow));
    }

    /** Whether the shadow has the origin's addresses only to keep them from kube-proxy's own way to the pods. */
    public boolean refuses(String origin) {
        return of(origin).filter(ShadowCache::isRefusing).isPresent();
    }

    public static boolean isRefusing(Service shadow) {
        return Services.condition(shadow, Shadow.REFUSING).isPresent();
    }

    /** Balancers hear only of the shadows that have the label. */
    public boolean needBalancers() {
        return all().stream()
                .anyMatch(shadow -> shadow.getMetadata().getLabels().containsKey(Shadow.CLASS));
    }

    public synchronized Duration age(String origin) {
        Known known = byOrigin.get(origin);
        return known == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - known.sinceNanos);
    }
}
