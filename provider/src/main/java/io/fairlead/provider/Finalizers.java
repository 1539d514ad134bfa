package io.fairlead.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.kube.client.Writes;
import io.fairlead.operator.provider.LoadBalancerProvider;
import java.util.Optional;
import java.util.UUID;

/** Each provider's own finalizer. The stock name would not do: Kubernetes' service controller strips it. */
final class Finalizers {
    private Finalizers() {}

    static String of(LoadBalancerProvider provider) {
        String name = "cleanup-" + provider.loadBalancerClass().replace('/', '.');
        String fitting = name.length() <= 63 ? name : "cleanup-" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
        return Names.GROUP + "/" + fitting;
    }

    /** Returns the Service as it is afterwards, or empty if someone else changed it first. */
    static Optional<Service> set(
            KubernetesClient client, Service service, LoadBalancerProvider provider, boolean present) {
        String finalizer = of(provider);
        if (service.hasFinalizer(finalizer) == present) {
            return Optional.of(service);
        }
        var metadata = service.edit().editMetadata();
        Service changed = (present ? metadata.addToFinalizers(finalizer) : metadata.removeFromFinalizers(finalizer))
                .endMetadata()
                .build();
        return Writes.unlessStale(() -> client.resource(changed).update());
    }
}
