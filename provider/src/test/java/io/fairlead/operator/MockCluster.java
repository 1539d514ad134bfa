package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fairlead.api.Names;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.ProviderContext;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.net.InetAddress;
import java.util.HashMap;
import java.util.List;

/** Fills the mock server with what the tests need. */
public final class MockCluster {
    private MockCluster() {}

    /** The server is left to end with the JVM: stopping it while watches are closing sometimes hangs. */
    public static KubernetesClient start() {
        KubernetesMockServer server = new KubernetesMockServer(
                new Context(), new MockWebServer(), new HashMap<>(), new MergingDispatcher(), false);
        server.init(InetAddress.getLoopbackAddress(), 0);
        return server.createClient();
    }

    public static void addPool(KubernetesClient client, String... addresses) {
        IPAddressPool pool = new IPAddressPool();
        pool.getMetadata().setName("default");
        pool.setSpec(PoolSpec.of(List.of(addresses)));
        client.resource(pool).create();
    }

    public static ProviderContext context(KubernetesClient client) {
        return new ProviderContext(
                client,
                Names.DEFAULT_NAMESPACE,
                true,
                new EventRecorder(client, "test"),
                new PrometheusRegistry(),
                _ -> {});
    }

    public static LoadBalancerProvider started(LoadBalancerProvider provider, KubernetesClient client) {
        provider.start(context(client));
        return provider;
    }

    public static Service addService(KubernetesClient client, String name, String loadBalancerClass) {
        return addService(client, name, loadBalancerClass, 80);
    }

    public static Service addService(KubernetesClient client, String name, String loadBalancerClass, int port) {
        return client.resource(new ServiceBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .withType("LoadBalancer")
                        .withLoadBalancerClass(loadBalancerClass)
                        .addNewPort()
                        .withPort(port)
                        .endPort()
                        .endSpec()
                        .build())
                .create();
    }
}
