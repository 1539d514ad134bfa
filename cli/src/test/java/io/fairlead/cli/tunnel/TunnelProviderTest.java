package io.fairlead.cli.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.net.Ip;
import io.fairlead.cli.forward.Listening;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;
import io.fairlead.operator.provider.ProviderContext;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

@EnableKubernetesMockClient(crud = true, https = false)
class TunnelProviderTest extends LoadBalancerProviderContract {
    KubernetesClient client;
    private final Set<Integer> given = new HashSet<>();

    @Override
    protected LoadBalancerProvider startedProvider() {
        var started = new TunnelProvider(
                new TunnelProvider.Settings(new Listening(Ip.parse("127.0.0.1"), false), null, null, "laptop"));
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
    protected Service service(String name) throws IOException {
        int port;
        do {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
        } while (!given.add(port));
        return client.resource(new ServiceBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName(name)
                        .endMetadata()
                        .withNewSpec()
                        .withType("LoadBalancer")
                        .withLoadBalancerClass(Names.TUNNEL_CLASS)
                        .addNewPort()
                        .withPort(port)
                        .endPort()
                        .endSpec()
                        .build())
                .create();
    }

    @Test
    void aPortGoesToTheNextServiceOnceTheFirstIsDeleted() throws IOException {
        Service first = service("first");
        Service second = service("second");
        second.getSpec().setPorts(first.getSpec().getPorts());
        provider.ensure(first, NODES);
        assertThat(provider.ensure(second, NODES).findings())
                .extracting(Finding::reason)
                .containsExactly("PortConflict");

        provider.ensureDeleted(first);

        assertThat(provider.ensure(second, NODES).findings())
                .extracting(Finding::reason)
                .containsExactly("Assigned");
    }

    @Test
    void udpWithoutNodePortsIsRefusedWithItsCause() throws IOException {
        Service dns = service("dns");
        dns.getSpec().getPorts().getFirst().setProtocol("UDP");

        assertThat(provider.ensure(dns, NODES).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo("UnsupportedProtocol");
            assertThat(finding.message()).contains("UDP needs NodePorts").endsWith("(fairlead tunnel on laptop)");
        });
    }
}
