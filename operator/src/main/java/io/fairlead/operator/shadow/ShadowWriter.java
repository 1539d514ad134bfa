package io.fairlead.operator.shadow;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.operator.cluster.ShadowCache;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Creates, changes and deletes shadow Services, and shows the cache what came of it without waiting for the watch. */
final class ShadowWriter {
    private final KubernetesClient client;
    private final String namespace;
    private final ShadowCache shadows;

    /** By origin, the shadows that are being written, so that two never take the same port. */
    private final Map<String, Service> underWay = new HashMap<>();

    ShadowWriter(ProviderContext context, ShadowCache shadows) {
        this.client = context.client();
        this.namespace = context.namespace();
        this.shadows = shadows;
    }

    Service ensure(Service origin, BalanceOptions options) {
        String key = Services.key(origin);
        Service current = shadows.of(key).orElse(null);
        Service wanted = plan(origin, options, current == null ? ShadowSpec.blank(origin, namespace) : current);
        try {
            if (wanted.equals(current)) {
                return wanted;
            }
            return remember(
                    current == null
                            ? client.resource(wanted).create()
                            : client.resource(wanted).update());
        } finally {
            finish(key);
        }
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
        return Services.ingress(shadow).equals(ingress) ? shadow : setStatus(shadow, List.of(), ingress);
    }

    void markSoleOwner(Service shadow) {
        Condition mark = new ConditionBuilder()
                .withType(Shadow.SOLE_OWNER)
                .withStatus("True")
                .withReason("OriginLetGo")
                .withMessage("The service proxy sends these addresses to the balancer alone.")
                .withLastTransitionTime(
                        Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
                .build();
        setStatus(shadow, List.of(mark), Services.ingress(shadow));
    }

    private Service setStatus(Service shadow, List<Condition> conditions, List<LoadBalancerIngress> ingress) {
        ServiceStatus status = new ServiceStatus(conditions, new LoadBalancerStatus(ingress));
        return remember(
                client.resource(shadow.edit().withStatus(status).build()).updateStatus());
    }

    void delete(String origin) {
        shadows.of(origin).ifPresent(shadow -> client.resource(shadow).delete());
    }

    private Service remember(Service written) {
        shadows.changed(written);
        return written;
    }
}
