package io.fairlead.examples.haproxy;

import static io.fairlead.examples.haproxy.HaproxyHost.LOOPBACK;
import static io.fairlead.examples.haproxy.HaproxyHost.eventually;
import static io.fairlead.examples.haproxy.HaproxyHost.freePort;
import static io.fairlead.examples.haproxy.HaproxyHost.listens;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.LoadBalancerProviderContract;
import io.fairlead.operator.provider.Outcome;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract, and what goes wrong, against a real HAProxy. Each node's NodePort echoes, after the node's number. */
@Tag("linux")
class HaproxyProviderTest extends LoadBalancerProviderContract {
    private final int nodePort = freePort();
    private final List<AutoCloseable> servers = new ArrayList<>();
    private HaproxyHost host;

    @TempDir
    Path folder;

    @Override
    protected LoadBalancerProvider startedProvider() throws Exception {
        for (int node = 1; node <= 2; node++) {
            startNode(node);
        }
        host = new HaproxyHost(folder);
        return new HaproxyProvider(host.settings());
    }

    @AfterEach
    void stop() throws Exception {
        host.stop();
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    private void startNode(int number) throws IOException {
        ServerSocket server = new ServerSocket(nodePort, 50, InetAddress.ofLiteral("127.0.0." + number));
        servers.add(server);
        Thread.ofVirtual().start(() -> echoNext(server, number));
    }

    private static void echoNext(ServerSocket server, int number) {
        try (Socket client = server.accept()) {
            Thread.ofVirtual().start(() -> echoNext(server, number));
            client.getOutputStream().write(number);
            client.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException ended) {
            // A health check ends with a reset, and the test by closing the server.
        }
    }

    @Override
    protected Service service(String name) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace("shop")
                .withName(name)
                .withUid(UUID.randomUUID().toString())
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer")
                .addNewPort()
                .withPort(freePort())
                .withNodePort(nodePort)
                .endPort()
                .endSpec()
                .build();
    }

    private static int port(Service service) {
        return service.getSpec().getPorts().getFirst().getPort();
    }

    private static void setPort(Service service, int port) {
        service.getSpec().getPorts().getFirst().setPort(port);
    }

    /** Writes the address into the Service as the controller would, and returns the condition's message. */
    private String ensure(Service service, String reason) {
        Outcome outcome = provider.ensure(service, NODES);
        assertThat(outcome.findings().getFirst().reason())
                .as(outcome.toString())
                .isEqualTo(reason);
        service.setStatus(new ServiceStatus(List.of(), outcome.status()));
        return outcome.findings().getFirst().message();
    }

    private Service served(String name) {
        Service service = service(name);
        ensure(service, "Assigned");
        return service;
    }

    private static Socket connect(int port) throws IOException {
        Socket socket = new Socket(LOOPBACK, port);
        socket.setSoTimeout(30_000);
        return socket;
    }

    /** Returns the number of the node that a new connection reaches. */
    private static int nodeBehind(int port) throws IOException {
        try (Socket socket = connect(port)) {
            return new DataInputStream(socket.getInputStream()).readByte();
        }
    }

    private static List<Integer> nodesBehind(Service service) throws IOException {
        return List.of(nodeBehind(port(service)), nodeBehind(port(service)), nodeBehind(port(service)));
    }

    @Test
    void changesOfOtherServicesAndOfNodesBreakNoConnection() throws Exception {
        Service steady = served("steady");
        assertThat(nodesBehind(steady)).containsOnly(1, 2);
        AtomicBoolean changing = new AtomicBoolean(true);
        FutureTask<Void> client = new FutureTask<>(() -> {
            for (int i = 0; i < 3_000 && changing.get(); i++) {
                assertThat(nodeBehind(port(steady))).isPositive();
                Thread.sleep(2);
            }
            return null;
        });
        try (Socket kept = connect(port(steady));
                ServerSocket busy = new ServerSocket(freePort(), 1, LOOPBACK)) {
            assertThat(kept.getInputStream().read()).isPositive();
            Thread.ofVirtual().start(client);

            Service other = served("other");
            setPort(other, busy.getLocalPort());
            assertThat(ensure(other, "HaproxyRefused")).contains("cannot listen on 127.0.0.1:" + busy.getLocalPort());
            provider.ensure(steady, NODES.subList(1, 2));
            provider.ensureDeleted(other);
            changing.set(false);
            client.get();

            assertThat(nodesBehind(steady)).containsOnly(2);
            kept.getOutputStream().write(7);
            assertThat(kept.getInputStream().read()).isEqualTo(7);
        }
    }

    @Test
    void thePolicyLocalFollowsTheHealthCheckPortThroughReloads() throws Exception {
        Service local = served("local");
        int checkPort = freePort();
        for (int node = 1; node <= 2; node++) {
            int status = node == 1 ? 503 : 200;
            HttpServer proxy = HttpServer.create(new InetSocketAddress("127.0.0." + node, checkPort), 0);
            proxy.createContext("/healthz", exchange -> exchange.sendResponseHeaders(status, -1));
            proxy.start();
            servers.add(() -> proxy.stop(0));
        }
        local.getSpec().setHealthCheckNodePort(checkPort);
        ensure(local, "Assigned");
        eventually().untilAsserted(() -> assertThat(nodesBehind(local)).containsOnly(2));

        // A HAProxy that had forgotten would spread its first checks over two seconds, and use node1 meanwhile.
        served("a-first");
        assertThat(nodesBehind(local)).containsOnly(2);
    }

    @Test
    void theFirstServiceKeepsAPortThroughRestartsOfBothSides() throws Exception {
        Service first = served("first");
        Service second = service("second");
        setPort(second, port(first));
        host.stopHaproxy();
        host.startHaproxy();
        assertThat(nodeBehind(port(first))).isPositive();

        provider = new HaproxyProvider(host.settings());
        assertThat(ensure(second, "PortConflict")).contains("belongs to the Service shop/first.");
        assertThat(second.getStatus().getLoadBalancer().getIngress()).isEmpty();
        provider.ensureDeleted(first);
        eventually().until(() -> !listens(port(first)));
        ensure(second, "Assigned");
    }

    @Test
    void aServiceThatIsDeletedWhileHaproxyIsDownDoesNotComeBack() throws Exception {
        Service doomed = served("doomed");
        Service spared = served("spared");
        host.stopHaproxy();
        assertThat(ensure(spared, "HaproxyUnreachable")).contains("no HAProxy running");
        assertThat(spared.getStatus().getLoadBalancer().getIngress()).hasSize(1);

        host.stopAgent();
        assertThat(ensure(spared, "HaproxyUnreachable")).contains("takes no connection");
        assertThatThrownBy(() -> provider.get(doomed)).hasMessageContaining("takes no connection");
        host.startAgent();
        assertThat(provider.get(doomed)).isPresent();
        provider.ensureDeleted(doomed);
        host.startHaproxy();
        assertThat(listens(port(doomed))).isFalse();
        assertThat(nodeBehind(port(spared))).isPositive();
    }

    @ParameterizedTest
    @CsvSource({"haproxy.cfg, unknown keyword 'nonsense'", "fairlead/mine.cfg, did not load"})
    void theLastGoodConfigurationStaysWhenHaproxyRefuses(String broken, String cause) throws Exception {
        Service web = served("web");
        int good = port(web);
        String main = Files.readString(host.mainConfig);
        Files.writeString(folder.resolve(broken), "global\n  nonsense\n");
        setPort(web, freePort());
        assertThat(ensure(web, "HaproxyRefused")).contains(cause).isEqualTo(ensure(web, "HaproxyRefused"));
        assertThat(web.getStatus().getLoadBalancer().getIngress()).hasSize(1);
        assertThat(nodeBehind(good)).isPositive();
        assertThat(host.services.resolve("service.shop.web.cfg")).content().contains("127.0.0.1:" + good);

        Files.delete(folder.resolve(broken));
        Files.writeString(host.mainConfig, main);
        ensure(web, "Assigned");
        assertThat(nodeBehind(port(web))).isPositive();
    }

    @Test
    void aSilentHostKeepsOnlyTwoThreadsWaiting() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 10, LOOPBACK);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Map<String, String> settings = new HashMap<>(host.settings());
            settings.put("HAPROXY_AGENT", "127.0.0.1:" + silent.getLocalPort());
            provider = new HaproxyProvider(settings);
            Service third = service("third");
            Future<String> first = threads.submit(() -> ensure(service("first"), "HaproxyUnreachable"));
            Future<String> second = threads.submit(() -> ensure(service("second"), "HaproxyUnreachable"));
            servers.add(silent.accept());
            servers.add(silent.accept());
            assertThat(provider.ensure(third, NODES).status()).isNull();
            assertThat(first.get()).contains("does not answer").isEqualTo(second.get());
            assertThat(ensure(third, "HaproxyUnreachable")).contains("does not answer");
        }
    }

    @Test
    void aLostFileIsPutBack() throws Exception {
        Service web = served("web");
        Files.delete(host.services.resolve("service.shop.web.cfg"));
        ensure(web, "Assigned");
        assertThat(host.services.resolve("service.shop.web.cfg")).exists();
    }

    @Test
    void aUdpPortRefusesANewServiceAndLeavesAnOldOneItsTcpPorts() throws Exception {
        Service old = served("old");
        Service fresh = service("fresh");
        for (Service each : List.of(old, fresh)) {
            each.getSpec().getPorts().add(new ServicePort(null, "dns", 31_053, 53, "UDP", null));
            assertThat(ensure(each, "UnsupportedProtocol")).contains("UDP/53");
        }
        assertThat(nodeBehind(port(old))).isPositive();
        assertThat(provider.get(fresh)).isEmpty();

        old.getSpec().getPorts().getFirst().setNodePort(null);
        ensure(old, "NodePortsRequired");
        assertThat(provider.get(old)).isEmpty();
        assertThat(old.getStatus().getLoadBalancer().getIngress()).isEmpty();
    }

    @Test
    void onlyClientsInTheSourceRangesGetIn() throws Exception {
        Service web = service("web");
        web.getSpec().setLoadBalancerSourceRanges(List.of(" 127.0.0.9/32", "2001:DB8::/32"));
        ensure(web, "Assigned");
        try (Socket allowed = new Socket(LOOPBACK, port(web), InetAddress.ofLiteral("127.0.0.9"), 0)) {
            assertThat(allowed.getInputStream().read()).isPositive();
        }
        assertThatThrownBy(() -> nodeBehind(port(web))).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tls", "ca"})
    void bothSidesMustKnowEachOther(String stale) throws Exception {
        Path fresh = host.makeKeys("fresh");
        host.stopAgent();
        host.startAgent();
        for (String file : List.of("tls.crt", "tls.key", "ca.crt")) {
            if (!file.startsWith(stale)) {
                Files.copy(fresh.resolve(file), folder.resolve("secret/" + file), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        provider = new HaproxyProvider(host.settings());
        assertThat(ensure(service("web"), "HaproxyUnreachable")).contains("Secret");
        assertThat(host.services.resolve("service.shop.web.cfg")).doesNotExist();
    }

    @Test
    void theAgentTakesOnlyAServicesOwnSections() {
        Map<String, String> settings = host.settings();
        Agent agent = new Agent(
                URI.create("tls://" + settings.get("HAPROXY_AGENT")),
                Credentials.read(Path.of(settings.get("HAPROXY_CREDENTIALS"))));
        assertThat(List.of(
                        "delete ../haproxy\n",
                        "put shop.web\nlisten shop.web:80\nglobal\n.\n",
                        "put shop.web\nlisten shop.other:80\n.\n",
                        "put shop.web\n  balance source\n.\n"))
                .map(agent::ask)
                .allMatch(answer -> answer.code() == Agent.Code.REFUSED)
                .allMatch(answer -> answer.words().contains("The agent "));
    }
}
