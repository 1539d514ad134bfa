package io.fairlead.kube.client;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ReducedStateItemStore;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Informers that keep only names, UIDs and versions, so that each role stores just the facts that it uses. */
public final class Watches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);

    private final KubernetesClient client;
    private final List<SharedIndexInformer<?>> informers = new ArrayList<>();
    private final List<CompletableFuture<Void>> syncs = new ArrayList<>();

    public Watches(KubernetesClient client) {
        this.client = client;
    }

    public <T extends HasMetadata> void add(Class<T> type, Consumer<T> changed, Consumer<T> deleted) {
        add(type, client.resources(type).inAnyNamespace(), changed, deleted);
    }

    /**
     * Starts a watch that outlasts any outage. The callbacks run one at a time, and {@code changed} has seen every
     * existing object by the time {@link #synced} completes. {@code deleted} can rely on the name, namespace, version and UID alone.
     */
    public <T extends HasMetadata> void add(
            Class<T> type, Informable<T> source, Consumer<T> changed, Consumer<T> deleted) {
        String kind = HasMetadata.getPlural(type);
        AtomicBoolean failing = new AtomicBoolean();
        var keys = ReducedStateItemStore.NAME_KEY_STATE;
        SharedIndexInformer<T> informer = source.withLimit(500L).runnableInformer(0);
        informer.removeNamespaceIndex();
        // The store is called in step with the watch; event handlers would lag behind the sync.
        informer.itemStore(
                new ReducedStateItemStore<T>(keys, type, client.getKubernetesSerialization(), "metadata.uid") {
                    @Override
                    public T put(String key, T item) {
                        failing.set(false);
                        deliver(changed, item);
                        return super.put(key, item);
                    }

                    @Override
                    public @Nullable T remove(String key) {
                        T last = super.remove(key);
                        if (last != null) {
                            deliver(deleted, last);
                        }
                        return last;
                    }
                });
        informer.exceptionHandler((started, failure) -> {
            if (!failing.getAndSet(true)) {
                boolean unknown = failure instanceof KubernetesClientException refused && refused.getCode() == 404;
                LOG.warn(
                        "Cannot watch {}, and will keep trying: {}",
                        kind,
                        unknown ? "the CRD is not installed; apply charts/fairlead/crds" : Text.cause(failure));
            }
            return true;
        });
        informers.add(informer);
        syncs.add(informer.start().toCompletableFuture());
    }

    private static <T extends HasMetadata> void deliver(Consumer<T> callback, T item) {
        try {
            callback.accept(item);
        } catch (RuntimeException unreadable) {
            LOG.warn(
                    "Passing over {} {}: {}", item.getKind(), item.getMetadata().getName(), Text.cause(unreadable));
        }
    }

    public CompletableFuture<Void> synced() {
        return CompletableFuture.allOf(syncs.toArray(CompletableFuture[]::new));
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::stop);
    }
}
