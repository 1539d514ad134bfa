package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import java.util.List;

/** Fills the mock server with what the tests need. */
public final class MockCluster {
    private MockCluster() {}

    public static void addPool(KubernetesClient client, String... addresses) {
        IPAddressPool pool = new IPAddressPool();
        pool.getMetadata().setName("default");
        pool.setSpec(PoolSpec.of(List.of(addresses)));
        client.resource(pool).create();
    }

    public static Service addService(KubernetesClient client, String name, String loadBalancerClass) {
        return client.resource(new ServiceBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .withType("LoadBalancer")
                        .withLoadBalancerClass(loadBalancerClass)
                        .addNewPort()
                        .withPort(80)
                        .endPort()
                        .endSpec()
                        .build())
                .create();
    }
}
