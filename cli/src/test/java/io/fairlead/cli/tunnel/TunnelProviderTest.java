package io.fairlead.cli.tunnel;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cli.Sketch;
import io.fairlead.cli.WayToPods;
import io.fairlead.cli.forward.LocalListener;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.operator.MockCluster;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;
import io.fairlead.operator.provider.Outcome;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;

class TunnelProviderTest extends LoadBalancerProviderContract {
    private final KubernetesClient client = MockCluster.start();
    private final Set<Integer> given = new HashSet<>();

    @Override
    protected LoadBalancerProvider startedProvider() {
        return tunnel(null);
    }

    private LoadBalancerProvider tunnel(WayToPods via) {
        LocalListener loopback = new LocalListener(Ip.parse("127.0.0.1"), false);
        return MockCluster.started(
                new TunnelProvider(new TunnelProvider.Settings(loopback, null, via, "laptop")), client);
    }

    private static Service after(Outcome outcome, Service service) {
        List<Condition> conditions = outcome.findings().stream()
                .map(said -> new ConditionBuilder()
                        .withType(said.type())
                        .withStatus(said.status())
                        .withReason(said.reason())
                        .build())
                .toList();
        return service.edit()
                .withStatus(new ServiceStatus(conditions, outcome.status()))
                .build();
    }

    @Override
    protected Service service(String name) throws IOException {
        int port;
        do {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                port = free.getLocalPort();
            }
        } while (!given.add(port));
        Service service = MockCluster.addService(client, name, Names.TUNNEL_CLASS, port);
        // The mock server counts UIDs up, so two may differ only in the digit that a name leaves out.
        service.getMetadata().setUid(UUID.randomUUID().toString());
        return service;
    }

    @Test
    void aPortGoesToTheNextServiceOnceTheFirstIsDeleted() throws IOException {
        Service first = service("first");
        Service second = service("second");
        second.getSpec().setPorts(first.getSpec().getPorts());
        provider.ensure(first, NODES);
        assertThat(provider.ensure(second, NODES).findings().getFirst().reason())
                .isEqualTo("PortConflict");

        provider.ensureDeleted(first);

        assertThat(provider.ensure(second, NODES).findings().getFirst().reason())
                .isEqualTo("Assigned");
    }

    @Test
    void anAddressThatTheMachineHasLostIsNotBlamedOnAnotherProgram() throws IOException {
        Service service = service("web");
        LocalListener gone = new LocalListener(Ip.parse("192.0.2.1"), false);
        BalancedPort port = gone.port(service.getSpec().getPorts().getFirst(), 8080, List.of())
                .orElseThrow();

        try (LocalPorts ports = new LocalPorts(client, gone)) {
            Finding refusal = ports.open(new BalancedService("default/web", gone.policy(service), List.of(port)))
                    .orElseThrow();

            assertThat(refusal.reason()).isEqualTo("ProviderFailed");
            assertThat(refusal.message())
                    .startsWith("Cannot listen on 192.0.2.1:8080")
                    .doesNotContain("program");
        }
    }

    @Test
    void eachRowShowsTheServicesOwnPodsAsItsSlicesComeAndGo() throws IOException {
        List<Service> both = List.of(service("first"), service("second"));
        Callable<List<Integer>> pods = () -> {
            both.forEach(service -> provider.ensure(service, NODES));
            return ((TunnelProvider) provider)
                    .rows().stream().map(row -> row.traffic().pods().size()).toList();
        };
        EndpointSlice slice = Sketch.read("""
                metadata: {namespace: default, name: slice, labels: {kubernetes.io/service-name: first}}
                addressType: IPv4
                ports: [{port: 80, protocol: TCP}]
                endpoints: [{addresses: [127.0.0.1], targetRef: {kind: Pod, name: pod}}]
                """, EndpointSlice.class);
        ConditionFactory eventually = Awaitility.await().atMost(Duration.ofMinutes(1));

        client.resource(slice).create();
        eventually.until(pods, List.of(1, 0)::equals);
        slice.getMetadata().setLabels(Map.of(SliceEntry.SERVICE_LABEL, "second"));
        client.resource(slice).update();
        eventually.until(pods, List.of(0, 1)::equals);
        client.resource(slice).delete();
        eventually.until(pods, List.of(0, 0)::equals);
    }

    @Test
    void udpWithoutNodePortsIsRefusedWithItsCause() throws IOException {
        Service dns = service("dns");
        dns.getSpec().getPorts().getFirst().setProtocol("UDP");

        assertThat(provider.ensure(dns, NODES).findings()).first().satisfies(finding -> {
            assertThat(finding.reason()).isEqualTo("UnsupportedProtocol");
            assertThat(finding.message()).contains("UDP needs NodePorts").endsWith("(fairlead tunnel on laptop)");
        });
    }

    @Test
    void twoUsersTunnelsOnOneMachineDoNotFight() throws IOException {
        Service service = service("web");
        service = after(provider.ensure(service, NODES), service);
        assertThat(provider.ensure(service, NODES).status())
                .as("its own status")
                .isNotNull();

        try (LoadBalancerProvider asRoot = tunnel(null)) {
            service = after(asRoot.ensure(service, NODES), service);
            assertThat(provider.ensure(service, NODES).status()).isNull();
        }
    }

    @Test
    void aLimitForEachPodTakesTheWayThatLetsItChoosePods() throws IOException {
        try (ServerSocket nodePort = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Service service = service("worker");
            service.getSpec().getPorts().getFirst().setNodePort(nodePort.getLocalPort());
            assertThat(provider.ensure(service, NODES).findings().getFirst().message())
                    .contains("through NodePorts");

            service.getMetadata().getAnnotations().put(BalanceOptions.MAX_CONCURRENCY, "1");
            assertThat(provider.ensure(service, NODES).findings().getFirst().message())
                    .contains("through the API server");

            service.getSpec()
                    .getPorts()
                    .add(service.getSpec()
                            .getPorts()
                            .getFirst()
                            .edit()
                            .withProtocol("UDP")
                            .build());
            assertThat(TunnelPath.needsChoiceOfPod(service))
                    .as("with a port that only NodePorts carry")
                    .isFalse();
        }
    }

    @Test
    void nodePortsThatWereAskedForAndDoNotAnswerAreReported() throws IOException {
        try (Socket closed = new Socket();
                LoadBalancerProvider insisting = tunnel(WayToPods.NODE_PORTS)) {
            closed.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            Service service = service("web");
            service.getSpec().getPorts().getFirst().setNodePort(closed.getLocalPort());

            assertThat(insisting
                            .ensure(service, NODES.subList(0, 1))
                            .findings()
                            .getFirst()
                            .message())
                    .contains("No node answers on the NodePort");
        }
    }
}
