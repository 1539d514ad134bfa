package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A pod that believes a PROXY header hears the balancer's first, or nothing. */
class ProxyHeaderTest extends LabTest {
    private static final int ECHO_PORT = 9000;
    private static final String OWN_HEADER = "PROXY TCP4 203.0.113.9 203.0.113.1 1 80";
    private static final String REFUSED = "refused";

    /** A refusal is an ICMP error. Linux rations those, and sends none for a while to a client that it has often redirected. */
    @BeforeEach
    void letEveryRefusalThrough() {
        lab.nodes.forEach(node -> node.sh("echo 0 > /proc/sys/net/ipv4/icmp_ratemask"));
    }

    @AfterEach
    void restoreTheKernelsDefault() {
        lab.nodes.forEach(node -> node.sh("echo 6168 > /proc/sys/net/ipv4/icmp_ratemask"));
    }

    @Test
    void connectionsAreRefusedUnlessABalancerServesThemAndItsRestartMovesNothing() throws IOException {
        create(Manifests.uncheckedPool("lan", "198.18.1.1-198.18.1.20"));
        Host pod = lab.pods.start("web", "web", lab.node("node3"));
        try (ServerSocket server = pod.call(() -> new ServerSocket(ECHO_PORT));
                Balancers balancers = new Balancers(lab)) {
            Thread.ofPlatform().daemon().start(() -> echo(server));
            Ip fresh = echoService("fresh", Map.of(BalanceOptions.PROXY_PROTOCOL, "v1"));
            Ip typo = echoService("typo", Map.of(BalanceOptions.PROXY_PROTOCOL, "v3"));
            Ip live = echoService("live", Map.of());
            cluster.awaitProxies(live, "live");
            Cluster.eventually().until(() -> firstLineAtThePod(live), OWN_HEADER::equals);
            int term = cluster.placement(live).term();
            awaitRefused("fresh", fresh, Reason.BalancerUnavailable);
            awaitRefused("typo", typo, Reason.InvalidAnnotation);

            lab.kubectl("annotate", "service", "live", BalanceOptions.PROXY_PROTOCOL + "=v1");
            awaitRefused("live", live, Reason.BalancerUnavailable);
            cluster.awaitReason("live", Names.NODE_PORTS_READY, Reason.NodePortsReleased);
            patchService("fresh", "{'spec':{'ports':[{'name':'tcp','port':80,'targetPort':9000,'nodePort':30009}]}}");
            cluster.awaitReason("fresh", Names.NODE_PORTS_READY, Reason.NodePortsBypassBalancer);
            assertThat(new Laptop(lab.client)
                            .run("explain", "live", "--wait=0")
                            .output()
                            .replaceAll("\\s+", " "))
                    .contains("Connections to the address are refused", "a PROXY header of its own");

            Host holder = cluster.holder(live);
            Host other = lab.nodes.stream()
                    .filter(node -> !node.equals(holder))
                    .findFirst()
                    .orElseThrow();
            List<Balancers.Instance> running = balancers.startOn(List.of(holder, other));
            awaitBalanced(live);
            try (Socket lasting = connect(live)) {
                BufferedReader echoed = reader(lasting);
                assertThat(echoed.readLine()).startsWith(trueHeader());

                lab.pods.setReady(running.getFirst().name(), false);
                forAWhile(
                        Duration.ofSeconds(1),
                        () -> assertThat(cluster.holder(live)).isEqualTo(holder));
                lab.pods.setReady(running.getLast().name(), false);
                awaitRefused("live", live, Reason.BalancerUnavailable);
                running.reversed().forEach(balancer -> lab.pods.setReady(balancer.name(), true));
                awaitBalanced(live);

                lasting.getOutputStream().write("still open\n".getBytes(UTF_8));
                assertThat(echoed.readLine()).isEqualTo("still open");
            }
            assertThat(cluster.placement(live).term()).isEqualTo(term);

            lab.kubectl("annotate", "service", "typo", BalanceOptions.PROXY_PROTOCOL + "-");
            Cluster.eventually().until(() -> firstLineAtThePod(typo), OWN_HEADER::equals);
            cluster.awaitReason("typo", Names.NODE_PORTS_READY, Reason.NodePortsOpen);
        }
    }

    private static Ip echoService(String name, Map<String, String> annotations) {
        Service service = Manifests.service(name);
        service.getMetadata().getAnnotations().putAll(annotations);
        service.getSpec().getPorts().removeLast();
        service.getSpec().getPorts().getFirst().setTargetPort(new IntOrString(ECHO_PORT));
        create(service);
        return cluster.awaitAnnounced(name);
    }

    private static void awaitRefused(String service, Ip address, Reason reason) {
        assertThat(cluster.awaitReason(service, Names.BALANCED, reason)).contains("connections are refused");
        Cluster.eventually().until(() -> firstLineAtThePod(address), REFUSED::equals);
    }

    private static void awaitBalanced(Ip address) {
        Cluster.eventually().until(() -> {
            String line = firstLineAtThePod(address);
            assertThat(line).isNotEqualTo(OWN_HEADER);
            return line.startsWith(trueHeader());
        });
        cluster.awaitReason("live", Names.BALANCED, Reason.Balanced);
    }

    private static String trueHeader() {
        return "PROXY TCP4 " + lab.client.ipv4() + " ";
    }

    private static String firstLineAtThePod(Ip address) {
        return lab.client.call(() -> {
            try (Socket socket = new Socket()) {
                socket.connect(new InetSocketAddress(address.toInetAddress(), 80), 2_000);
                socket.getOutputStream().write((OWN_HEADER + "\r\n").getBytes(UTF_8));
                return String.valueOf(reader(socket).readLine());
            } catch (IOException failure) {
                return failure instanceof ConnectException ? REFUSED : failure.toString();
            }
        });
    }

    private static Socket connect(Ip address) {
        return lab.client.call(() -> new Socket(address.toInetAddress(), 80));
    }

    private static BufferedReader reader(Socket socket) throws IOException {
        socket.setSoTimeout(10_000);
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
    }

    private static void echo(ServerSocket server) {
        try {
            while (true) {
                Socket client = server.accept();
                Thread.startVirtualThread(() -> {
                    try (client) {
                        client.getInputStream().transferTo(client.getOutputStream());
                    } catch (IOException gone) {
                        // A client leaves after the first line.
                    }
                });
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }
}
