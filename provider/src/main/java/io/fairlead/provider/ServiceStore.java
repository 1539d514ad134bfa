package io.fairlead.provider;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.Services;
import io.fairlead.operator.provider.ClusterObserver;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SDK's cache of Services. Observers hear from here, since the SDK's events would come after its first calls. */
final class ServiceStore extends BasicItemStore<Service> {
    private final List<ClusterObserver> observers;

    ServiceStore(List<ClusterObserver> observers) {
        super(Services::key);
        this.observers = observers;
    }

    @Override
    public @Nullable Service put(String key, Service service) {
        if (!Services.isLoadBalancer(service)) {
            // They are most of a Service's bytes, and only the NodePorts of a load balancer need them.
            service.getMetadata().setManagedFields(List.of());
        }
        observers.forEach(observer -> Watches.deliver(observer::serviceChanged, service));
        return super.put(key, service);
    }

    @Override
    public @Nullable Service remove(String key) {
        Service last = super.remove(key);
        if (last != null) {
            observers.forEach(observer -> Watches.deliver(observer::serviceDeleted, last));
        }
        return last;
    }
}
