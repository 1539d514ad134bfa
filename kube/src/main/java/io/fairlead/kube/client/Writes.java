package io.fairlead.kube.client;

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
}
