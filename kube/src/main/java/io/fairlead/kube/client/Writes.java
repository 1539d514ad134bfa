package io.fairlead.kube.client;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;
import java.util.function.Supplier;

/** Writes that carry a resourceVersion, and so may lose to another writer. */
public final class Writes {
    private Writes() {}

    /** Empty if the object has changed, appeared or gone since it was read. */
    public static <T> Optional<T> unlessStale(Supplier<T> write) {
        try {
            return Optional.ofNullable(write.get());
        } catch (KubernetesClientException failure) {
            if (failure.getCode() == 409 || failure.getCode() == 404) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** Replaces a Lease that has one writer, or creates it. */
    public static void renew(KubernetesClient client, Lease lease) {
        if (unlessStale(() -> client.resource(lease).update()).isEmpty()) {
            client.resource(lease).create();
        }
    }
}
