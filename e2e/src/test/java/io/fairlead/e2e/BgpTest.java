package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Traffic through real FRR and BIRD, which are set up from what {@code fairlead init --bgp} prints. */
class BgpTest extends LabTest {
    private static final String[] ALL = {"node1", "node2", "node3"};
    private static final String ROUTER = Router.IPV4.toString();
    private static final String POOL = "--addresses=203.0.113.0/24,2001:db8::/112";

    private final Host node1 = lab.node("node1");
    private final Host node3 = lab.node("node3");

    static void patch(String kind, String spec) {
        lab.kubectlHere("patch", kind, "router", "--type=merge", "--patch={\"spec\": " + spec.replace('\'', '"') + "}");
    }

    static List<Ip> serveBehind(Router router, Service service) {
        create(service);
        cluster.awaitAnnounced("web");
        List<Ip> addresses = cluster.addresses("web");
        for (Ip address : addresses) {
            cluster.awaitProxies(address, "web");
            eventually()
                    .alias("a page from " + address)
                    .until(() ->
                            !cluster.fetch(router.visitor, address, 80, "/").isEmpty());
        }
        return addresses;
    }

    @ParameterizedTest
    @EnumSource
    void trafficEntersThroughEveryNodeThatShouldHaveIt(Router.Make make) throws IOException {
        try (Router router = new Router(lab, make)) {
            String proposed = router.proposedConfiguration(ROUTER, POOL);
            assertThat(router.startAsProposed(ROUTER, POOL)).contains(proposed, "A stateful router");
            lab.pods.start("web", "web", node3);
            List<Ip> addresses = serveBehind(router, dualStack(Manifests.service("web")));
            addresses.forEach(address -> router.awaitPaths(address, ALL));
            router.awaitBfd(3);
            Ip address = addresses.getFirst();
            assertThat(cluster.placement(address).holder()).isNull();
            eventually()
                    .until(() -> router.visitor
                            .attempt("ping", "-c1", "-W1", address.toString())
                            .output()
                            .contains("bytes from " + address));
            Laptop laptop = new Laptop(lab.client);
            eventually()
                    .untilAsserted(() -> assertThat(laptop.run("explain", "web").output())
                            .contains("): no fault found", "from router through node2: advertised"));
            assertThat(laptop.run("status").output()).contains("No fault found", "3 of 3 up");

            lab.kubectl("cordon", "node1");
            try {
                eventually()
                        .until(
                                () -> router.describe(address + "/32"),
                                route -> route.matches("(?s).*(graceful-shutdown|65535,0).*"));
                router.awaitPaths(address, "node2", "node3");

            } finally {
                lab.kubectl("uncordon", "node1");
            }
            router.awaitPaths(address, ALL);

            restartWithoutTheCluster(router, address);
            lab.lan.cut(node1);
            addresses.forEach(each -> router.awaitPaths(each, "node2", "node3"));
            lab.lan.reconnect(node1);
            addresses.forEach(each -> router.awaitPaths(each, ALL));
        }
    }

    /** One speaker restarts as in an upgrade, and another from its state file. */
    private void restartWithoutTheCluster(Router router, Ip address) throws IOException {
        List<KeptConnection> connections = new ArrayList<>();
        try (Daemon changes = router.monitor()) {
            while (connections.size() < 12) {
                connections.add(new KeptConnection(router.visitor, address));
            }
            Workload pod = lab.fairlead.speakerPod(node1);
            lab.fairlead.speaker(node3).stop();
            Host.CONTROL.run("rm", "-r", Lab.WORK.resolve("speaker-node3").toString());
            lab.fairlead.launchSpeaker(node3).awaitLog("BFD: the path to " + ROUTER + " is up");
            lab.lan.hideApiServerFrom(node1);
            lab.fairlead.speaker(node1).stop();
            lab.fairlead.launchSpeaker(node1, pod).awaitLog("BFD: the path to " + ROUTER + " is up");
            router.awaitBfd(3);
            connections.forEach(KeptConnection::assertWorks);
            assertThat(changes.log().lines().filter(line -> line.contains(address + " ")))
                    .allMatch(line -> !line.startsWith("Deleted") && line.split("nexthop", -1).length == 4);
        } finally {
            for (KeptConnection connection : connections) {
                connection.close();
            }
        }
    }

    @Test
    void underPolicyLocalPathsAreWeightedByPodsAndCarryTheirAttributes() {
        Path capture = Lab.WORK.resolve("bgp.pcap");
        try (Router router = new Router(lab, Router.Make.FRR);
                Daemon tshark = router.host.start(
                        "tshark",
                        Map.of(),
                        List.of(
                                "dumpcap",
                                "-i",
                                "eth0",
                                "-f",
                                "tcp port 179 or udp port 3784",
                                "-w",
                                capture.toString()))) {
            tshark.awaitLog("File: ");
            router.startAsProposed(ROUTER, POOL, "--nodes-as=4200000001");
            lab.apply("""
                    apiVersion: fairlead.io/v1beta1
                    kind: Community
                    metadata: {name: ours}
                    spec: {communities: [{name: Edge, value: "65000:1"}]}
                    """);
            patch("flbgp", "{'communities': [' edge', 'large:4200000001:2:3'], 'aggregationLength': 24}");
            lab.pods.start("web1", "web", node1);
            Stream.of("web2", "web3", "web4").forEach(pod -> lab.pods.start(pod, "web", node3));
            Service service = dualStack(Manifests.service("web"));
            service.getSpec().setExternalTrafficPolicy("Local");
            create(service);
            Ip address = cluster.awaitAnnounced("web");
            eventually()
                    .until(
                            () -> router.paths(address),
                            paths -> paths.keySet().equals(Set.of("node1", "node3"))
                                    && paths.get("node3") == 3 * paths.get("node1"));
            assertThat(router.describe("203.0.113.0/24")).contains("4200000001", "65000:1", "4200000001:2:3");

            int updates = updatesFromNode1(router);
            router.ask("clear bgp " + node1.ipv4() + " soft in");
            eventually().alias("a route refresh").until(() -> updatesFromNode1(router) > updates);

            patch("flbgp", "{'communities': ['egde']}");
            awaitDescribed("flbgp", "router", "InvalidEntry", "No Community has the name \"egde\"");
            assertThat(router.describe("203.0.113.0/24")).contains("65000:1");

            lab.pods.names().forEach(lab.pods::stop);
            router.awaitPaths(address);
            cluster.awaitReason("web", Names.ANNOUNCED, Reason.NoLocalEndpoints);
            router.awaitBfd(3);
            tshark.stop();
        }
        String fromNodes = "ip.src != " + ROUTER;
        assertThat(Host.CONTROL.run("tshark", "-r", capture.toString(), "-V", "-Y", fromNodes))
                .contains(
                        "OPEN Message",
                        "Graceful Restart",
                        "LARGE_COMMUNITY",
                        "EXTENDED_COMMUNITIES",
                        "MP_REACH_NLRI",
                        "BFD Control message")
                .doesNotContain("Malformed", "Expert Info (Error");
    }

    private int updatesFromNode1(Router router) {
        return Io.get(() -> Json.MAPPER.readTree(router.ask("show bgp neighbors " + node1.ipv4() + " json")))
                .findPath("updatesRecv")
                .asInt();
    }

    @Test
    void aStandbyTakesASingleNodeAddressWithoutBfdOrTheApiServer() {
        try (Router router = new Router(lab, Router.Make.BIRD);
                Sniffer sniffer = new Sniffer(lab.client)) {
            router.startAsProposed(ROUTER, POOL, "--bfd-interval=0");
            // The operator moves an address only to a node whose session has lasted for longer than this.
            patch("flpeer", "{'connectTime': '1s'}");
            lab.pods.start("web", "web", node3);
            Ip address = serveBehind(router, Manifests.service("web")).getFirst();
            Laptop laptop = new Laptop(lab.client);
            assertThat(laptop.run("move", "web", "--to=node2").output()).contains("enters through every node");

            patch("flbgp", "{'mode': 'SingleNode'}");
            cluster.awaitGuarded(address, 2);
            assertThat(laptop.run("move", "web", "--to=node1").exitCode()).isZero();
            router.awaitPaths(address, "node1");
            cluster.awaitGuarded(address, 2);
            assertThat(sniffer.whoHas(address)).isEmpty();
            assertThat(laptop.run("explain", "web").output())
                    .contains("through node1: advertised", "through node2: standby");

            lab.lan.hideApiServer();
            lab.lan.cut(node1);
            router.awaitPaths(address, "node2");
            assertThat(router.describe(address + "/32"))
                    .as("the dead node's route, which no timer has removed")
                    .contains(node1.ipv4().toString());
            assertThat(cluster.fetch(router.visitor, address, 80, "/")).isEqualTo("web");
            lab.lan.heal();
            lab.lan.reconnect(node1);
            eventually().until(() -> cluster.holder(address).name().equals("node2"));

            router.ask("disable fairlead_198_18_0_12 \"back at noon\"");
            awaitDescribed("flpeer", "router", "RouterEnded", "saying \"back at noon\"");
            awaitDescribed("service", "web", "node2 had no BGP session");
            router.awaitPaths(address, cluster.holder(address).name());
        }
    }

    @Test
    void aBalancedServiceEntersWhereBalancersRunAndAnAddressOnTheLanIsAnsweredToo() {
        try (Router router = new Router(lab, Router.Make.BIRD);
                Sniffer sniffer = new Sniffer(lab.client);
                Balancers balancers = new Balancers(lab)) {
            router.startAsProposed(ROUTER, "--addresses=198.18.1.1-198.18.1.9");
            patch(
                    "flbgp",
                    "{'nodeSelectors': [{'matchExpressions': [{'key': 'kubernetes.io/hostname', 'operator': 'NotIn', 'values': ['node2']}]}]}");
            lab.pods.start("web", "web", lab.node("node2"));
            Ip address = serveBehind(router, Manifests.service("web")).getFirst();
            router.awaitPaths(address, "node1", "node3");
            awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address));

            lab.kubectl("annotate", "service", "web", "fairlead.io/max-concurrency=1");
            balancers.startOn(List.of(node1, node3));
            cluster.awaitReason("web", Names.BALANCED, Reason.Balanced);
            eventually().untilAsserted(() -> {
                try (KeptConnection only = new KeptConnection(router.visitor, address)) {
                    assertThat(IntStream.range(0, 8)
                                    .boxed()
                                    .gather(Gatherers.mapConcurrent(
                                            8, _ -> cluster.fetch(router.visitor, address, 80, "/"))))
                            .as("replies while the pod's one place is taken")
                            .containsOnly("");
                    only.assertWorks();
                }
            });

            withNetworkUnavailable(node1, () -> router.awaitPaths(address, "node3"));
        }
    }

    @Test
    void theExampleSaysWhyUntilItsRouterIsSetUp() {
        try (Router router = new Router(lab, Router.Make.FRR)) {
            lab.applyFile(Path.of("examples/bgp/rack.yaml"), "--filename=examples/quick-start/web.yaml");
            awaitDescribed(
                    "service",
                    "web",
                    "198.18.0.50 refuses connections to port 179. Turn BGP on there, and check the address.");
            router.start(router.proposedConfiguration(ROUTER));
            Ip address = cluster.awaitAnnounced("web");
            router.awaitPaths(address, ALL);
            eventually()
                    .until(() ->
                            !cluster.fetch(router.visitor, address, 80, "/").isEmpty());

            lab.kubectl("annotate", "service", "web", Names.SHARING_KEY + "=both");
            Service sharer = annotated("other", Names.SHARING_KEY, "both");
            sharer.getSpec().getPorts().forEach(port -> port.setPort(81));
            sharer.getMetadata().getAnnotations().put(Names.ADDRESSES, address.toString());
            create(sharer);
            assertThat(cluster.awaitAnnounced("other")).isEqualTo(address);
            deleteService("web");
            forAWhile(
                    Duration.ofSeconds(1),
                    () -> assertThat(router.paths(address)).hasSize(3));
            deleteService("other");
            router.awaitPaths(address);
        }
    }
}
