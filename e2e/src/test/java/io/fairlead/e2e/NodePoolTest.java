package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Services on the nodes' own addresses, with the real API server and kube-proxy. */
class NodePoolTest extends LabTest {
    private final Host node1 = lab.node("node1");
    private final Host node2 = lab.node("node2");
    private final Host node3 = lab.node("node3");

    private static void awaitOn(String service, Host... nodes) {
        List<Ip> expected = Stream.concat(
                        Stream.of(nodes).map(Host::ipv4), Stream.of(nodes).map(Host::ipv6))
                .filter(address -> cluster.service(service)
                        .getSpec()
                        .getIpFamilies()
                        .contains(address.family().name()))
                .toList();
        eventually().untilAsserted(() -> assertThat(cluster.addresses(service)).isEqualTo(expected));
    }

    private static Service onPort(String name, int port) {
        Service service = Manifests.service(name);
        service.getSpec().getPorts().forEach(each -> each.setPort(port));
        return service;
    }

    private static String tryPort(int port, String... flags) {
        String patch =
                "[{\"op\": \"add\", \"path\": \"/spec/ports/-\", \"value\": {\"name\": \"more\", \"port\": %d, \"targetPort\": 8080}}]";
        return lab.client
                .attempt(Stream.concat(
                                Stream.of(
                                        "kubectl",
                                        "patch",
                                        "service",
                                        "web",
                                        "--type=json",
                                        "--patch",
                                        patch.formatted(port)),
                                Stream.of(flags))
                        .toArray(String[]::new))
                .output();
    }

    private static void assertEchoesUdp(Ip address) throws IOException {
        try (DatagramSocket socket = lab.client.call(DatagramSocket::new)) {
            socket.connect(address.toInetAddress(), 80);
            socket.setSoTimeout(10_000);
            socket.send(new DatagramPacket(new byte[] {42}, 1));
            DatagramPacket reply = new DatagramPacket(new byte[1], 1);
            socket.receive(reply);
            assertThat(reply.getData()).containsExactly(42);
        }
    }

    @Test
    void aServiceAnswersOnEveryFitNodeAndTakesNoPortThatIsInUse() throws IOException {
        assertThat(lab.fairlead.init("--node-addresses", "--apply").output()).contains("nodeAddresses: {}", "Applied");
        lab.pods.start("web", "web", node3);
        Service web = dualStack(Manifests.service("web"));
        web.getSpec().setAllocateLoadBalancerNodePorts(false);
        create(web);
        awaitOn("web", node1, node2, node3);
        for (Ip address : cluster.addresses("web")) {
            assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
            assertEchoesUdp(address);
        }
        assertThat(cluster.claims()).isEmpty();
        Laptop laptop = new Laptop(lab.client);
        assertThat(laptop.run("explain", "web").output())
                .contains("): healthy", "the nodes' own, from pool nodes", "198.18.0.12 (node2)");
        Host.Result status = laptop.run("status");
        assertThat(status.output()).contains("nodes' own, 3 fit").doesNotContain("PoolExhausted");
        assertThat(status.exitCode()).isZero();

        create(Manifests.service("second"));
        assertThat(cluster.awaitReason("second", Names.ADDRESS_ASSIGNED, Reason.PortConflict))
                .contains("default/web");
        try (ServerSocket _ = node2.call(() -> new ServerSocket(8081))) {
            eventually()
                    .until(() -> tryPort(8081, "--dry-run=server")
                            .contains("would take TCP/8081 on the nodes' own addresses from node node2"));
            create(onPort("beside", 8081));
            awaitOn("beside", node1, node3);
            assertThat(tryPort(22)).containsAnyOf("is kept for SSH", "from SSH");
            assertThat(lab.client
                            .attempt(
                                    "kubectl",
                                    "expose",
                                    "pod",
                                    "web",
                                    "--name=sly",
                                    "--port=10250",
                                    "--external-ip=" + node1.ipv4())
                            .output())
                    .contains("would take TCP/10250");
        }
        assertThat(tryPort(8082)).contains("patched");
        assertThat(cluster.awaitPage(node2.ipv4(), 8082)).isEqualTo("web");

        eventually()
                .until(() -> Services.condition(cluster.service("web"), "port.fairlead.io/TCP-8082")
                        .isPresent());
        String version = cluster.service("web").getMetadata().getResourceVersion();
        try (KeptConnection kept = new KeptConnection(lab.client, node1.ipv4())) {
            lab.fairlead.operator().stop();
            lab.fairlead.speaker(node1).stop();
            lab.fairlead.start();
            cluster.awaitProxiesHealthy();
            deleteService("beside");
            create(onPort("later", 8083));
            awaitOn("later", node1, node2, node3);
            kept.assertWorks();
        }
        assertThat(cluster.service("web").getMetadata().getResourceVersion())
                .as("after the restarts")
                .isEqualTo(version);
        assertThat(cluster.addresses("second")).isEmpty();

        lab.lan.cut(node2);
        awaitOn("web", node1, node3);
        patchService("web", "{'spec': {'externalTrafficPolicy': 'Local'}}");
        awaitOn("web", node3);
        eventually()
                .until(
                        () -> cluster.fetch(node3.ipv4(), 80, "/client"),
                        lab.client.ipv4().toString()::equals);
    }

    @Test
    void theExamplesServeAndABalancedServiceShowsTheNodesWithABalancer() {
        lab.kubectl("label", "node", "node2", "fairlead.example/entrance=true");
        try {
            lab.applyFile(Path.of("examples/kind-localhost/pool.yaml"));
            lab.applyFile(Path.of("examples/quick-start/web.yaml"));
            awaitOn("web", node2);
            assertThat(cluster.awaitPage(node2.ipv4(), 80)).startsWith("web");
        } finally {
            lab.kubectl("label", "node", "node2", "fairlead.example/entrance-");
        }

        lab.applyFile(Path.of("examples/single-server/pool.yaml"));
        awaitOn("web", node1, node2, node3);
        try (Balancers balancers = new Balancers(lab)) {
            lab.kubectl(
                    "annotate", "service", "web", "fairlead.io/balance=round-robin", "fairlead.io/max-concurrency=1");
            balancers.startOn(lab.nodes);
            cluster.awaitReason("web", Names.BALANCED, Reason.Balanced);
            for (Host node : List.of(node1, node3)) {
                eventually().until(() -> cluster.fetch(node.ipv4(), 80, "/client"), seen -> seen.startsWith("10.244."));
            }
            lab.pods.setReady(balancers.on(node2).name(), false);
            awaitOn("web", node1, node3);
        }
    }
}
