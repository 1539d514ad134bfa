package io.fairlead.operator.shadow;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Creates, changes and deletes shadow Services, and shows the cache what came of it without waiting for the watch. */
final class ShadowWriter {
    private final KubernetesClient client;
    private final String namespace;
    private final ShadowCache shadows;

    /** By origin, the shadows that are being written, so that two never take the same port. */
    private final Map<String, Service> underWay = new HashMap<>();

    ShadowWriter(KubernetesClient client, String namespace, ShadowCache shadows) {
        this.client = client;
        this.namespace = namespace;
        this.shadows = shadows;
    }

    Service ensure(Service origin, BalanceOptions options) {
        try {
            return write(origin, shadow -> plan(origin, options, shadow));
        } finally {
            finish(Services.key(origin));
        }
    }

    /** Makes it a shadow that leads nowhere. */
    Service ensureClosed(Service origin) {
        return write(origin, shadow -> ShadowSpec.closed(origin, shadow));
    }

    private Service write(Service origin, UnaryOperator<Service> change) {
        Service current = shadows.of(Services.key(origin)).orElse(null);
        Service wanted = change.apply(current == null ? ShadowSpec.blank(origin, namespace) : current);
        if (wanted.equals(current)) {
            return wanted;
        }
        var resource = client.resource(wanted);
        return remember(current == null ? resource.create() : resource.update());
    }

    private synchronized Service plan(Service origin, BalanceOptions options, Service shadow) {
        Set<Integer> taken = Stream.concat(shadows.all().stream(), underWay.values().stream())
                .flatMap(each -> each.getSpec().getPorts().stream())
                .map(port -> port.getTargetPort().getIntVal())
                .collect(toSet());
        Service wanted = ShadowSpec.following(origin, options, shadow, taken);
        underWay.put(Services.key(origin), wanted);
        return wanted;
    }

    private synchronized void finish(String origin) {
        underWay.remove(origin);
    }

    Service setAddresses(Service shadow, List<LoadBalancerIngress> ingress) {
        return carries(shadow, ingress) ? shadow : setStatus(shadow, List.of(), ingress);
    }

    /** Takes from the shadow the nodes that its origin is to lose, since a port that it gains may be taken on those. */
    void narrowBeforeNewPorts(Service origin, List<LoadBalancerIngress> staying) {
        shadows.of(Services.key(origin))
                .filter(shadow -> !Services.ports(shadow).containsAll(Services.ports(origin)))
                .filter(shadow -> !staying.containsAll(Services.ingress(shadow)))
                .ifPresent(shadow -> setStatus(
                        shadow,
                        Services.conditions(shadow),
                        Services.ingress(shadow).stream()
                                .filter(staying::contains)
                                .toList()));
    }

    /** Whether the shadow has just these addresses, and does not refuse their connections. */
    static boolean carries(Service shadow, List<LoadBalancerIngress> ingress) {
        return Services.ingress(shadow).equals(ingress) && ShadowCache.wayThrough(shadow) != Backends.Way.REFUSED;
    }

    /** Gives it the addresses although no balancer may serve them, since kube-proxy then refuses their connections. */
    void refuse(Service shadow, List<LoadBalancerIngress> ingress) {
        if (!Services.ingress(shadow).equals(ingress) || ShadowCache.wayThrough(shadow) != Backends.Way.REFUSED) {
            String message = "The origin's pods expect a PROXY header, and no balancer sends one.";
            setStatus(shadow, mark(Shadow.REFUSING, "NoBalancer", message), ingress);
        }
    }

    void markSoleOwner(Service shadow) {
        String message = "The service proxy sends these addresses to the balancer alone.";
        setStatus(shadow, mark(Shadow.SOLE_OWNER, "OriginLetGo", message), Services.ingress(shadow));
    }

    private static List<Condition> mark(String type, String reason, String message) {
        return List.of(new ConditionBuilder()
                .withType(type)
                .withStatus("True")
                .withReason(reason)
                .withMessage(message)
                .withLastTransitionTime(
                        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .build());
    }

    private Service setStatus(Service shadow, List<Condition> conditions, List<LoadBalancerIngress> ingress) {
        ServiceStatus status = new ServiceStatus(conditions, new LoadBalancerStatus(ingress));
        return remember(
                client.resource(shadow.edit().withStatus(status).build()).updateStatus());
    }

    void delete(String origin) {
        shadows.of(origin)
                // Someone's finalizer may keep it for long, and it would take the traffic of the addresses' next
                // Service.
                .map(shadow -> shadow.getFinalizers().isEmpty() ? shadow : setAddresses(shadow, List.of()))
                .ifPresent(shadow -> client.resource(shadow).delete());
    }

    private Service remember(Service written) {
        shadows.changed(written);
        return written;
    }
}
