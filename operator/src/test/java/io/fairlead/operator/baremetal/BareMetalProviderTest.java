package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.operator.MockCluster;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;
import io.fairlead.operator.provider.ProviderContext;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

class BareMetalProviderTest extends LoadBalancerProviderContract {
    private final KubernetesClient client = MockCluster.start();

    @Override
    protected LoadBalancerProvider startedProvider() {
        MockCluster.addPool(client, "192.0.2.0/28");
        LoadBalancerProvider started = new BareMetalProvider();
        started.start(new ProviderContext(
                client,
                Names.DEFAULT_NAMESPACE,
                true,
                new EventRecorder(client, "test"),
                new PrometheusRegistry(),
                service -> {}));
        return started;
    }

    @Override
    protected Service service(String name) {
        return MockCluster.addService(client, name, Names.L2_CLASS);
    }

    @Override
    protected void delete(Service service) {
        client.resource(service).delete();
    }
}
