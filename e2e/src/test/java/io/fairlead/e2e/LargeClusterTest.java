package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.v1beta1.Audience;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.SimulatedNodes;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.time.Instant;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** In a cluster of more than ten nodes, a speaker hears only of its own claims and DHCP leases. */
class LargeClusterTest extends LabTest {
    @Test
    void anAddressFromBeforeTheClusterGrewIsHandedOverFailsOverAndIsReleased() {
        create(Manifests.uncheckedPool("p", "198.18.1.1"));
        Ip address = serveFromNode1(Manifests.service("web"));
        create(Manifests.advertisement("node1", "node2", "node3"));
        assertThat(cluster.claim(address).getMetadata().getLabels()).isEmpty();

        try (SimulatedNodes _ = new SimulatedNodes(lab, 15);
                Sniffer sniffer = new Sniffer(lab.client)) {
            lab.kubectl("annotate", "service", "web", "fairlead.io/node=node2");
            awaitOnlyAnswerFrom(sniffer, address, lab.node("node2"));
            cluster.awaitGuarded(address, 2);
            assertThat(cluster.claim(address).getMetadata().getLabels())
                    .containsOnlyKeys(
                            Audience.LIMITED,
                            Audience.labelOf("node1"),
                            Audience.labelOf("node2"),
                            Audience.labelOf("node3"));

            lab.lan.cut(lab.node("node2"));
            awaitOnlyAnswerFrom(sniffer, address, lab.node("node3"));
            lab.lan.reconnect(lab.node("node2"));

            deleteService("web");
            awaitOnlyAnswerFrom(sniffer, address);
        }
    }

    @Test
    void aRouteIsAdvertisedByTheNodesWithPodsAndThenByAll() {
        try (Router router = new Router(lab, Router.Make.BIRD)) {
            router.startAsProposed(Router.IPV4.toString(), "--addresses=203.0.113.0/24");
            try (SimulatedNodes _ = new SimulatedNodes(lab, 15)) {
                lab.pods.start("web-a", "web", lab.node("node1"));
                lab.pods.start("web-b", "web", lab.node("node3"));
                Service service = Manifests.service("web");
                service.getSpec().setExternalTrafficPolicy("Local");
                create(service);
                Ip address = eventually()
                        .until(() -> cluster.addresses("web"), some -> !some.isEmpty())
                        .getFirst();
                router.awaitPaths(address, "node1", "node3");

                lab.pods.stop("web-a");
                router.awaitPaths(address, "node3");
                assertThat(cluster.claim(address).getMetadata().getLabels())
                        .containsKeys(Audience.LIMITED, Audience.labelOf("node3"))
                        .doesNotContainKey(Audience.labelOf("node2"));

                lab.kubectl("patch", "service", "web", "--patch={\"spec\": {\"externalTrafficPolicy\": \"Cluster\"}}");
                router.awaitPaths(address, "node1", "node2", "node3");
            }
        }
    }

    @Test
    void aStandbyHearsOfALeaseAndRenewsItAfterATakeover() {
        create(Manifests.advertisement("node1", "node2"));
        try (SimulatedNodes _ = new SimulatedNodes(lab, 15);
                DhcpServer _ = new DhcpServer(lab, DhcpServer.Make.KEA, 60)
                        .times(2, 60)
                        .start()) {
            create(Manifests.dhcpPool("home"));
            create(Manifests.service("web"));
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitGuarded(address, 1);
            eventually()
                    .until(
                            () -> cluster.lease("web").getMetadata().getLabels().keySet(),
                            Set.of(Audience.LIMITED, Audience.labelOf("node1"), Audience.labelOf("node2"))::equals);

            String holder = cluster.lease("web").getStatus().node();
            lab.lan.cut(lab.node(holder));
            Instant cut = Instant.now();
            eventually()
                    .until(
                            () -> cluster.lease("web").getStatus(),
                            now -> !now.node().equals(holder)
                                    && Instant.parse(now.grant().grantedAt()).isAfter(cut));
        }
    }
}
