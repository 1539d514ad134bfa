package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.DatagramSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What happens to a peer on later days, against real FRR and BIRD. None of it may change the router's paths. */
class BgpChangeTest extends LabTest {
    private static final String ROUTER = Router.IPV4.toString();

    private final Host node1 = lab.node("node1");

    @ParameterizedTest
    @EnumSource
    void editsAndARestartOfTheRouterBreakNoConnection(Router.Make make) throws IOException {
        List<KeptConnection> connections = new ArrayList<>();
        try (Router router = new Router(lab, make)) {
            lab.lan.drop("ip daddr " + ROUTER + " ip dscp != cs6 th dport { 179, 3784 }");
            try (DatagramSocket _ = node1.call(() -> new DatagramSocket(3784))) {
                router.startAsProposed(ROUTER, "--addresses=203.0.113.0/24,2001:db8::/112");
                awaitDescribed("flpeer", "router", "3/3", "BfdNotUp", "has BFD's UDP port 3784");
            }
            if (make == Router.Make.FRR) {
                // As the manual advises. The kernel's groups keep next hops in order of arrival, which a restart loses.
                router.ask("configure", "no zebra nexthop kernel enable");
            }
            router.awaitBfd(3);
            assertThat(sessionsAt(router, make)).containsPattern("Restart time: 18|Restart Time\\(sec\\): 18");
            lab.pods.start("web", "web", lab.node("node3"));
            List<Ip> addresses = BgpTest.serveBehind(router, dualStack(Manifests.service("web")));
            Ip address = addresses.getFirst();
            router.awaitPaths(address, "node1", "node2", "node3");

            try (Daemon changes = router.monitor()) {
                while (connections.size() < 12) {
                    connections.add(new KeptConnection(router.visitor, address));
                }
                editInPlace(router, make);
                editInTurns();
                rename();
                List<Long> opened = sessionsOpened();
                router.restartGracefully();
                eventually().until(() -> sessionsOpened().equals(oneMoreThan(opened)));
                router.awaitBfd(3);
                eventually()
                        .until(() -> lab.nodes.stream()
                                .allMatch(node -> router.describe(address + "/32")
                                        .contains(node.ipv4().toString())));
                connections.forEach(KeptConnection::assertWorks);
                assertThat(changes.log().lines().filter(line -> line.contains(address + " ")))
                        .allMatch(line -> !line.startsWith("Deleted") && line.split("nexthop", -1).length == 4);
            }
            if (make == Router.Make.BIRD) {
                renumber(router, addresses.getLast());
            }
        } finally {
            for (KeptConnection connection : connections) {
                connection.close();
            }
        }
    }

    private static String sessionsAt(Router router, Router.Make make) {
        return router.ask(make == Router.Make.FRR ? "show bgp neighbors" : "show protocols all");
    }

    private static List<Long> sessionsOpened() {
        return lab.nodes.stream()
                .map(node -> Pattern.compile("BGP: the session with")
                        .matcher(lab.fairlead.speaker(node).log())
                        .results()
                        .count())
                .toList();
    }

    private static List<Long> oneMoreThan(List<Long> counts) {
        return counts.stream().map(count -> count + 1).toList();
    }

    private static void editInPlace(Router router, Router.Make make) {
        List<Long> opened = sessionsOpened();
        BgpTest.patch("bfdprofile", "{'transmitInterval': 700, 'receiveInterval': 700}");
        awaitBfdTimes(router, make, "Transmission interval: 700ms", "0\\.700 +4\\.200");
        BgpTest.patch("flpeer", "{'bfdProfile': null, 'connectTime': '2s', 'keepaliveTime': '5s'}");
        awaitBfdTimes(router, make, "Detect-multiplier: 255", "255\\.000");
        BgpTest.patch("flpeer", "{'bfdProfile': 'router'}");
        awaitBfdTimes(router, make, "Transmission interval: 700ms", "0\\.700 +4\\.200");
        assertThat(sessionsOpened()).isEqualTo(opened);
    }

    private static void awaitBfdTimes(Router router, Router.Make make, String inFrr, String inBird) {
        boolean frr = make == Router.Make.FRR;
        eventually()
                .until(
                        () -> router.ask(frr ? "show bfd peers" : "show bfd sessions"),
                        table -> Pattern.compile(frr ? inFrr : inBird)
                                        .matcher(table)
                                        .results()
                                        .count()
                                == 3);
    }

    private static void editInTurns() {
        List<Long> opened = sessionsOpened();
        // The longer restart time lets the router keep a node's routes through the wrong edit on the slowest machine.
        BgpTest.patch("flpeer", "{'holdTime': '30s', 'gracefulRestartTime': '2m'}");
        eventually().until(() -> sessionsOpened().equals(oneMoreThan(opened)));
        awaitReady("router", "Established");

        BgpTest.patch("flpeer", "{'peerPort': 180}");
        awaitDescribed("flpeer", "router", "2/3", "refuses connections to port 180", "2 nodes keep the earlier ones");
        BgpTest.patch("flpeer", "{'peerPort': null}");
        awaitReady("router", "Established");
        assertThat(sum(sessionsOpened()))
                .as("one more, for the node that tried")
                .isEqualTo(sum(opened) + 4);
    }

    private static long sum(List<Long> counts) {
        return counts.stream().mapToLong(Long::longValue).sum();
    }

    private static void rename() {
        List<Long> opened = sessionsOpened();
        BgpTest.patch("flbgp", "{'peers': null}");
        BGPPeer twin = new BGPPeer();
        twin.getMetadata().setName("a-twin");
        twin.setSpec(api.resources(BGPPeer.class).withName("router").require().getSpec());
        create(twin);
        awaitDescribed("flpeer", "a-twin", "0/3", "DuplicatePeer", "The BGPPeer router names the same router");
        lab.kubectl("delete", "flpeer", "router");
        awaitReady("a-twin", "Established");
        assertThat(sessionsOpened()).isEqualTo(opened);
    }

    private static void awaitReady(String peer, String reason) {
        eventually()
                .until(
                        () -> lab.kubectl("get", "flpeer", peer, "--output=jsonpath={.status.conditions[0].reason}"),
                        reason::equals);
    }

    /** BIRD forwards to the global next hop, where FRR takes the link-local one. */
    private void renumber(Router router, Ip address) {
        String lifetime = "ip address change " + node1.ipv6() + "/64 dev eth0 nodad preferred_lft ";
        node1.sh("ip address add fd00:18::f1/64 dev eth0 nodad; " + lifetime + 0);
        try {
            eventually()
                    .until(
                            () -> router.host.run("ip", "-6", "route", "show", address.toString()),
                            route -> route.contains("fd00:18::f1 ") && !route.contains(node1.ipv6() + " "));
        } finally {
            node1.sh(lifetime + "forever; ip address delete fd00:18::f1/64 dev eth0");
        }
    }
}
