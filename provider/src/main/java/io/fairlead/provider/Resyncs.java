package io.fairlead.provider;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.kube.readers.Services;
import io.javaoperatorsdk.operator.api.monitoring.Metrics;
import io.javaoperatorsdk.operator.api.reconciler.IndexedResourceCache;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceAction;
import io.javaoperatorsdk.operator.processing.event.source.controller.ResourceEvent;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has a Service reconciled although it has not changed. Before the start this does nothing, as all are then due. */
final class Resyncs extends AbstractEventSource<Void, Service> {
    private volatile @Nullable IndexedResourceCache<Service> cache;

    Resyncs() {
        super(Void.class, "resyncs");
    }

    void attach(IndexedResourceCache<Service> services) {
        cache = services;
    }

    Stream<Service> services() {
        IndexedResourceCache<Service> services = cache;
        return services == null || !isRunning() ? Stream.empty() : services.list();
    }

    void one(String key) {
        int slash = key.indexOf('/');
        ResourceID id = new ResourceID(key.substring(slash + 1), key.substring(0, slash));
        IndexedResourceCache<Service> services = cache;
        if (services != null && isRunning()) {
            // The SDK ignores any other kind of event for a name that it has forgotten.
            services.get(id)
                    .ifPresent(service ->
                            getEventHandler().handleEvent(new ResourceEvent(ResourceAction.UPDATED, id, service)));
        }
    }

    /** When the SDK is done with a deletion, it drops the events of a namesake that was created meanwhile. */
    Metrics afterDeletions() {
        return new Metrics() {
            @Override
            public void cleanupDone(ResourceID deleted, Map<String, Object> metadata) {
                one(deleted.getNamespace().orElseThrow() + "/" + deleted.getName());
            }
        };
    }

    void all() {
        services().filter(Services::isLoadBalancer).map(Services::key).forEach(this::one);
    }

    @Override
    public Set<Void> getSecondaryResources(Service primary) {
        return Set.of();
    }
}
