package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Router;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Leases on the days after they were set up: reinstalled charts, edited pools, and servers that go away. */
class LeaseUpkeepTest extends LabTest {
    private static List<DHCPLease> leases() {
        return api.resources(DHCPLease.class).list().getItems();
    }

    /** Each name is a protocol and a port. They ask for an address that the server does not have. */
    private static DhcpLeaseSpec installChart(String... names) {
        for (String name : names) {
            Service service = Manifests.bareService(name, Family.IPv4);
            service.getMetadata().getAnnotations().put("metallb.universe.tf/allow-shared-ip", "pihole-svc");
            service.getSpec().setLoadBalancerIP("198.18.9.9");
            service.getSpec().getPorts().getFirst().setProtocol(name.startsWith("udp") ? "UDP" : "TCP");
            service.getSpec().getPorts().getFirst().setPort(Integer.valueOf(name.substring(3)));
            create(service);
        }
        assertThat(Stream.of(names).map(cluster::awaitAnnounced).distinct()).hasSize(1);
        assertThat(leases()).hasSize(1);
        return leases().getFirst().getSpec();
    }

    private static void uninstall(DhcpServer server) {
        api.services().inNamespace("default").withLabel("bare").delete();
        eventually().until(LeaseUpkeepTest::leases, List::isEmpty);
        eventually().until(server::leaseFile, String::isEmpty);
    }

    @Test
    void aChartHasOneLeaseInAnyOrderAndNoLeaseIsLeftBehind() {
        try (DhcpServer server = new DhcpServer(lab, DhcpServer.Make.DNSMASQ, 60).start("no-ping")) {
            create(Manifests.dhcpPool("home"));
            DhcpLeaseSpec first = installChart("tcp53", "udp53", "tcp80");
            uninstall(server);
            assertThat(installChart("tcp80", "udp53", "tcp53"))
                    .returns(first.mac(), DhcpLeaseSpec::mac)
                    .returns("pihole-svc-default", DhcpLeaseSpec::hostname);

            for (int turn = 0; turn < 80; turn++) {
                create(Manifests.bareService("brief" + turn, Family.IPv4));
                Io.pause(Duration.ofMillis(turn % 20 * 10L));
                deleteService("brief" + turn);
            }
            uninstall(server);

            Service web = annotated("web", Names.HOSTNAME, "WPAD");
            web.getSpec().setLoadBalancerIP("0.0.0.0");
            create(web);
            assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AssignedWithWarnings))
                    .contains("a meaning of its own")
                    .doesNotContain("0.0.0.0");
            patchService("web", "{'metadata':{'annotations':{'%s':'node2'}}}".formatted(Names.HOSTNAME));
            awaitDescribed("service", "web", "node node2 has that name");
            assertThat(server.log()).contains("web-default").doesNotContain("wpad", "node2");

            patchPool("home", "{'spec':{'dhcp':null,'addresses':['198.18.1.1']}}");
            assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AssignedOutsidePools))
                    .contains("spec.dhcp", Names.POOL);
            lab.kubectl("annotate", "service", "web", Names.POOL + "=home");
            eventually().until(() -> cluster.addresses("web"), List.of(Ip.parse("198.18.1.1"))::equals);
            eventually().until(server::leaseFile, String::isEmpty);
        }
    }

    @Test
    void aStandbyTellsOfAnExpiryThatTheHolderCannotAndTakesTheAddressOnceTheServerIsBack() {
        try (DhcpServer server =
                        new DhcpServer(lab, DhcpServer.Make.KEA, 60).times(2, 7).start();
                Sniffer sniffer = new Sniffer(lab.client)) {
            create(Manifests.dhcpPool("home"));
            Ip address = serveFromNode1(Manifests.service("web"));
            cluster.awaitRenewalBy(lab.node("node1"));
            lab.lan.hideApiServerFrom(lab.node("node1"));
            server.stop();
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.LeaseLost))
                    .contains("The lease on " + address + " expired");
            assertThat(sniffer.whoHas(address)).isEmpty();

            lab.fairlead.operator().stop();
            lab.lan.hideApiServer();
            lab.lan.cut(lab.node("node1"));
            server.start();
            awaitOnlyAnswerFrom(sniffer, address, lab.node("node2"));
            assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
        }
    }

    /** The server is one that ignores a client until it has been asking for a second, as a standby server does. */
    @Test
    void withNoControlPlaneRoutesLastExactlyAsLongAsTheirLease() {
        try (Router router = new Router(lab, Router.Make.BIRD);
                DhcpServer server = new DhcpServer(lab, DhcpServer.Make.ISC, 60)
                        .times(2, 7)
                        .iscStatements("min-secs 1; ping-check false;")
                        .start()) {
            router.startAsProposed(Router.IPV4.toString(), "--addresses=198.18.5.0/24");
            api.resources(IPAddressPool.class).delete();
            create(Manifests.dhcpPool("home"));
            BgpTest.patch("flbgp", "{'ipAddressPools': ['home']}");
            lab.pods.start("web", "web", lab.node("node3"));
            create(annotated("web", Names.POOL, "home"));
            Ip address = cluster.awaitAnnounced("web");
            String[] everyNode = lab.nodes.stream().map(Host::name).toArray(String[]::new);
            router.awaitPaths(address, everyNode);
            assertThat(server.log()).contains("configured min-secs value");

            server.iscStatements("ping-check false;").start();
            lab.fairlead.operator().stop();
            lab.lan.hideApiServer();
            forAWhile(
                    Duration.ofSeconds(8),
                    () -> assertThat(router.paths(address)).containsOnlyKeys(everyNode));
            server.stop();
            router.awaitPaths(address);
            server.start();
            router.awaitPaths(address, everyNode);
        }
    }
}
