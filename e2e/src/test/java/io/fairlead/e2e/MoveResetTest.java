package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A connection cannot follow its address to another node, and its client must learn that at once. */
class MoveResetTest extends LabTest {
    private static void ask(Socket socket, String path) throws IOException {
        socket.getOutputStream()
                .write("GET %s HTTP/1.1\r\nHost: web\r\n\r\n".formatted(path).getBytes(UTF_8));
    }

    private static Socket open(Ip address) throws IOException {
        Socket socket = lab.client.call(() -> new Socket(address.toInetAddress(), 80));
        socket.setSoTimeout(20_000);
        ask(socket, "/");
        assertThat(socket.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
        return socket;
    }

    private static void createOnNode1(String name, String policy, Map<String, String> annotations) {
        Service service = dualStack(annotated(name, Names.NODE, "node1"));
        service.getSpec().setExternalTrafficPolicy(policy);
        service.getMetadata().getAnnotations().putAll(annotations);
        create(service);
    }

    @Test
    void aConnectionIsResetAsSoonAsEitherSideSends() throws IOException {
        create(Manifests.pool("lan", "198.18.1.1-198.18.1.3", "fd00:18::1:1-fd00:18::1:3"));
        lab.pods.start("second", "web", lab.node("node2"));
        lab.pods.start("first", "web", lab.node("node1"));
        createOnNode1("plain", "Cluster", Map.of());
        createOnNode1("local", "Local", Map.of());
        createOnNode1("balanced", "Cluster", Map.of("fairlead.io/balance", "round-robin"));
        List<String> services = List.of("plain", "local", "balanced");

        List<Socket> asking = new ArrayList<>();
        List<Socket> waiting = new ArrayList<>();
        try (Balancers balancers = new Balancers(lab)) {
            balancers.startOn(lab.nodes.subList(0, 2));
            balancers.awaitRoute("balanced");
            services.forEach(cluster::awaitAnnounced);
            List<Ip> addresses = services.stream()
                    .flatMap(service -> cluster.addresses(service).stream())
                    .toList();
            assertThat(addresses).hasSize(6);
            for (Ip address : addresses) {
                Cluster.eventually().until(() -> cluster.holder(address), lab.node("node1")::equals);
                cluster.awaitPage(address, 80);
                for (int i = 0; i < 4; i++) {
                    asking.add(open(address));
                    waiting.add(open(address));
                }
            }
            for (Socket socket : waiting) {
                ask(socket, "/?wait=4s");
            }

            services.forEach(service ->
                    patchService(service, "{'metadata':{'annotations':{'%s':'node2'}}}".formatted(Names.NODE)));
            try (Sniffer sniffer = new Sniffer(lab.client)) {
                addresses.forEach(address -> awaitOnlyAnswerFrom(sniffer, address, lab.node("node2")));
            }
            for (Socket socket : asking) {
                ask(socket, "/");
            }
            assertThat(Stream.concat(asking.stream(), waiting.stream()))
                    .allSatisfy(socket -> assertThatThrownBy(socket.getInputStream()::readAllBytes)
                            .isInstanceOf(SocketException.class)
                            .hasMessageContaining("reset"));
        } finally {
            Stream.concat(asking.stream(), waiting.stream()).forEach(socket -> Io.run(socket::close));
        }
    }
}
