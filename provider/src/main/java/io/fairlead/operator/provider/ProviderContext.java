package io.fairlead.operator.provider;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.client.EventRecorder;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.function.Consumer;

/**
 * What the operator lends to a provider.
 *
 * @param namespace the operator's own
 * @param servesClassless whether Services without a loadBalancerClass are this provider's
 * @param resync takes a Service's namespace/name, and has {@code ensure} called for it again
 * @param alsoServedClasses the classes beside its own whose Services are this provider's
 */
public record ProviderContext(
        KubernetesClient client,
        String namespace,
        boolean servesClassless,
        EventRecorder events,
        PrometheusRegistry metrics,
        Consumer<String> resync,
        List<String> alsoServedClasses) {

    /** For a provider that serves only its own class. */
    public ProviderContext(
            KubernetesClient client,
            String namespace,
            boolean servesClassless,
            EventRecorder events,
            PrometheusRegistry metrics,
            Consumer<String> resync) {
        this(client, namespace, servesClassless, events, metrics, resync, List.of());
    }
}
