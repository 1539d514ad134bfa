package io.fairlead.operator.shadow;

import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.operator.cluster.ShadowCache;
import io.fairlead.operator.provider.ProviderContext;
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

    void setAddresses(Service shadow, List<LoadBalancerIngress> ingress) {
        if (!Services.ingress(shadow).equals(ingress)) {
            ServiceStatus status = new ServiceStatus(List.of(), new LoadBalancerStatus(ingress));
            remember(client.resource(shadow.edit().withStatus(status).build()).updateStatus());
        }
    }

    void delete(String origin) {
        shadows.of(origin).ifPresent(shadow -> client.resource(shadow).delete());
    }

    private Service remember(Service written) {
        shadows.changed(written);
        return written;
    }
}
