package io.fairlead.e2e;

import static io.fairlead.e2e.BgpTest.serveBehind;
import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A router gets every route that works, and no other. */
class RoutesTest extends LabTest {
    private static final String ROUTER = Router.IPV4.toString();
    private static final String POOL = "--addresses=203.0.113.0/24";

    private final Host node1 = lab.node("node1");
    private final Host node3 = lab.node("node3");

    @Test
    void cordonedNodesAreALastResortThatNeedsNoOperator() {
        try (Router router = new Router(lab, Router.Make.FRR)) {
            router.startAsProposed(ROUTER, POOL);
            lab.pods.start("web", "web", node3);
            Ip address = serveBehind(router, Manifests.service("web")).getFirst();
            router.awaitBfd(3);

            lab.kubectlHere("cordon", "node2", "node3");
            router.awaitPaths(address, "node1");
            // As long as a drain takes.
            forAWhile(
                    Duration.ofSeconds(12),
                    () -> assertThat(router.describe(address + "/32"))
                            .contains(node3.ipv4().toString()));
            lab.fairlead.operator().stop();
            lab.lan.cut(node1);

            router.awaitPaths(address, "node2", "node3");
            assertThat(cluster.fetch(router.visitor, address, 80, "/")).isEqualTo("web");
        } finally {
            lab.kubectlHere("uncordon", "node2", "node3");
        }
    }

    @Test
    void anAddressWithNoPodOrWithAnotherOwnerHasNoRoute() {
        Ip printers = Ip.parse("198.18.1.3");
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            lab.client.sh("ip address add " + printers + "/32 dev eth0");
            router.startAsProposed(ROUTER, "--addresses=198.18.1.0/29");
            BgpTest.patch("flbgp", "{'aggregationLength': 29}");
            lab.pods.start("web", "web", node3);
            try (Daemon changes = router.monitor()) {
                create(annotated("late", Names.ADDRESSES, printers.toString()));
                cluster.awaitReason("late", Names.ANNOUNCED, Reason.AddressConflict);
                serveBehind(router, annotated("web", Names.ADDRESSES, "198.18.1.1"));
                eventually().until(() -> changes.log().contains("198.18.1.0/31"));
                assertThat(changes.log()).doesNotContain(printers + " ", "/29", "/30");
            }

            lab.pods.setReady("web", false);
            cluster.awaitReason("web", Names.ANNOUNCED, Reason.NoEndpoints);
            eventually().until(() -> router.host.run("ip", "route"), routes -> !routes.contains("198.18.1."));

            lab.client.sh("ip address delete " + printers + "/32 dev eth0");
            lab.pods.setReady("web", true);
            cluster.awaitAnnounced("late");
            eventually().until(() -> router.host.run("ip", "route"), routes -> routes.contains("198.18.1.0/29"));
        } finally {
            lab.client.attempt("ip", "address", "delete", printers + "/32", "dev", "eth0");
        }
    }

    @Test
    void aNodeThatRebootsWithdrawsFirstAndAdvertisesOnceItForwards() throws IOException {
        try (Router router = new Router(lab, Router.Make.FRR)) {
            router.startAsProposed(ROUTER, POOL, "--bfd-interval=0");
            lab.pods.start("web", "web", node3);
            Ip address = serveBehind(router, Manifests.service("web")).getFirst();
            router.awaitPaths(address, "node1", "node2", "node3");

            try (var _ = lab.fairlead.keepSpeakerPod(node1)) {
                lab.fairlead.speaker(node1).stop();
            }
            router.awaitPaths(address, "node2", "node3");

            lab.killProxy(node1);
            lab.fairlead.launchSpeaker(node1).awaitLog("the session with");
            forAWhile(
                    Duration.ofSeconds(3),
                    () -> assertThat(router.paths(address)).containsOnlyKeys("node2", "node3"));
            lab.startProxy(node1);
            router.awaitPaths(address, "node1", "node2", "node3");
        }
    }

    @Test
    void aRouterThatRestartsMovesNoSingleNodeAddressAndHearsItsHolderFirst() throws IOException {
        try (Router router = new Router(lab, Router.Make.FRR)) {
            router.startAsProposed(ROUTER, POOL);
            BgpTest.patch("flbgp", "{'mode': 'SingleNode'}");
            BgpTest.patch("flpeer", "{'connectTime': '5s'}");
            lab.pods.start("web", "web", node3);
            Ip address = serveBehind(router, Manifests.service("web")).getFirst();
            cluster.awaitGuarded(address, 2);
            Host holder = cluster.holder(address);
            int term = cluster.placement(address).term();
            awaitEveryNodesRoute(router, address);

            try (KeptConnection connection = new KeptConnection(router.visitor, address)) {
                router.stop();
                holder.run("ip", "route", "add", "prohibit", ROUTER);
                router.start();
                router.awaitBfd(2);
                assertThat(router.paths(address))
                        .as("paths before the holder is back")
                        .isEmpty();
                holder.run("ip", "route", "delete", "prohibit", ROUTER);
                router.awaitPaths(address, holder.name());
                connection.assertWorks();
            } finally {
                holder.attempt("ip", "route", "delete", "prohibit", ROUTER);
            }

            // A router in the next AS sees no MED.
            router.ask(
                    "configure",
                    "route-map same permit 10",
                    "set metric 0",
                    "exit",
                    "router bgp",
                    "address-family ipv4",
                    "neighbor fairlead route-map same in");
            awaitEveryNodesRoute(router, address);
            eventually().until(() -> router.describe(address + "/32"), routes -> !routes.contains("metric 1000"));
            assertThat(router.paths(address)).containsOnlyKeys(holder.name());
            assertThat(cluster.placement(address).term()).isEqualTo(term);
        }
    }

    private static void awaitEveryNodesRoute(Router router, Ip address) {
        List<String> nextHops =
                lab.nodes.stream().map(node -> node.ipv4().toString()).toList();
        eventually()
                .until(
                        () -> router.describe(address + "/32"),
                        routes -> nextHops.stream().allMatch(routes::contains));
    }
}
