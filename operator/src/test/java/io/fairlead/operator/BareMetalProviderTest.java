package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;

class BareMetalProviderTest extends LoadBalancerProviderContract {
    private final KubernetesClient client = MockCluster.start();

    @Override
    protected LoadBalancerProvider startedProvider() {
        MockCluster.addPool(client, "192.0.2.0/28");
        return MockCluster.started(new BareMetalProvider(), client);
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
