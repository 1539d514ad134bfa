package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** The shadow Services that exist, by their origin's namespace/name, and the writes to them. */
final class Shadows {
    private record Known(Service shadow, long sinceNanos) {}

    private final KubernetesClient client;
    private final String namespace;
    private final Map<String, Known> byOrigin = new ConcurrentHashMap<>();
    private final Map<String, String> originByKey = new ConcurrentHashMap<>();

    Shadows(ProviderContext context) {
        client = context.client();
        namespace = context.namespace();
    }

    /** Returns the origin, if the Service is a shadow. */
    Optional<String> changed(Service service) {
        String origin = service.getMetadata().getAnnotations().get(Shadow.ORIGIN);
        if (origin == null
                || !service.getMetadata().getNamespace().equals(namespace)
                || !Shadow.CLASS.equals(service.getSpec().getLoadBalancerClass())) {
            return Optional.empty();
        }
        originByKey.put(Services.key(service), origin);
        // The watch may still be delivering what came before our own last write.
        byOrigin.merge(
                origin,
                new Known(service, System.nanoTime()),
                (old, _) -> version(old.shadow) > version(service) ? old : new Known(service, old.sinceNanos));
        return Optional.of(origin);
    }

    Optional<String> deleted(Service service) {
        Optional<String> origin = Optional.ofNullable(originByKey.remove(Services.key(service)));
        origin.ifPresent(byOrigin::remove);
        return origin;
    }

    private static long version(Service service) {
        return Long.parseLong(service.getMetadata().getResourceVersion());
    }

    boolean any() {
        return !byOrigin.isEmpty();
    }

    Optional<Service> of(String origin) {
        return Optional.ofNullable(byOrigin.get(origin)).map(Known::shadow);
    }

    Optional<String> originOf(String shadowKey) {
        return Optional.ofNullable(originByKey.get(shadowKey));
    }

    /** The shadow, while kube-proxy sends the origin's addresses to it. */
    Optional<Service> carrying(String origin) {
        return of(origin).filter(shadow -> !Services.ingress(shadow).isEmpty());
    }

    Duration age(String origin) {
        Known known = byOrigin.get(origin);
        return known == null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - known.sinceNanos);
    }

    /** One at a time, so that two shadows never take the same port. */
    synchronized Service ensure(Service origin, BalanceOptions options) {
        Service current = of(Services.key(origin)).orElse(null);
        Set<Integer> taken = byOrigin.values().stream()
                .flatMap(known -> known.shadow.getSpec().getPorts().stream())
                .map(port -> port.getTargetPort().getIntVal())
                .collect(Collectors.toSet());
        Service wanted = ShadowSpec.following(
                origin, options, current == null ? ShadowSpec.blank(origin, namespace) : current, taken);
        if (wanted.equals(current)) {
            return wanted;
        }
        return remember(
                current == null
                        ? client.resource(wanted).create()
                        : client.resource(wanted).update());
    }

    void setAddresses(Service shadow, List<LoadBalancerIngress> ingress) {
        if (!Services.ingress(shadow).equals(ingress)) {
            ServiceStatus status = new ServiceStatus(List.of(), new LoadBalancerStatus(ingress));
            remember(client.resource(shadow.edit().withStatus(status).build()).updateStatus());
        }
    }

    void delete(String origin) {
        of(origin).ifPresent(shadow -> client.resource(shadow).delete());
    }

    private Service remember(Service written) {
        changed(written);
        return written;
    }
}
