package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.InventedMac;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DhcpTest extends LabTest {
    private static DhcpLeaseStatus status() {
        return cluster.lease("web").getStatus();
    }

    private static void awaitRenewal(Ip address) {
        Instant since = Instant.now();
        eventually()
                .alias("a renewal")
                .until(
                        DhcpTest::status,
                        now -> now.state() == DhcpLeaseStatus.State.Bound
                                && Instant.parse(now.grant().grantedAt()).isAfter(since));
        assertThat(status().grant().address()).isEqualTo(address.toString());
    }

    private static void awaitAddress(Ip address) {
        eventually().until(() -> cluster.addresses("web"), List.of(address)::equals);
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
    }

    private static void restartsMoveNothing(DhcpServer server, Ip address) {
        String claim = cluster.claim(address).getMetadata().getResourceVersion();
        try (Caller caller = Caller.onOneConnection(lab.client, address, 80)) {
            server.start();
            awaitRenewal(address);
            assertThat(server.log()).doesNotContain("DISCOVER", "LEASE_ADVERT");

            server.forgetLeases();
            server.start();
            awaitRenewal(address);
            assertThat(caller.awaitAnswer()).isEmpty();
        }
        assertThat(cluster.claim(address).getMetadata().getResourceVersion()).isEqualTo(claim);
    }

    @ParameterizedTest
    @EnumSource
    void aLeaseLastsThroughItsWholeLife(DhcpServer.Make make) {
        try (DhcpServer server = new DhcpServer(lab, make, 60).times(2, 120)) {
            lab.nodes.forEach(node -> server.reserve(node.mac(), node.ipv4()));
            server.start();
            create(Manifests.dhcpPool("home"));
            Ip address = serveFromNode1(Manifests.service("web"));
            Mac mac = Mac.parse(cluster.lease("web").getSpec().mac());
            assertThat(AddressRange.parse("198.18.5.10-198.18.5.200").contains(address))
                    .isTrue();
            awaitDescribed("service", "web", "leased from the DHCP server 198.18.0.60,", "MAC " + mac);
            awaitDescribed("fllease", "default.web", "Mac: " + mac, "Server: 198.18.0.60", "Expires At: 2");

            String version = cluster.service("web").getMetadata().getResourceVersion();

            // Each form of renewal in turn is the only one that gets through.
            lab.lan.drop("udp dport 67 ip daddr 255.255.255.255");
            awaitRenewal(address);
            lab.lan.heal();
            lab.lan.drop("udp dport 67 ip daddr 198.18.0.60");
            lab.lan.drop("udp dport 67 ip saddr 0.0.0.0");
            awaitRenewal(address);
            lab.lan.heal();
            assertThat(cluster.service("web").getMetadata().getResourceVersion())
                    .as("the Service after renewals")
                    .isEqualTo(version);
            restartsMoveNothing(server, address);

            lab.lan.cut(lab.node("node1"));
            eventually().until(() -> status().node(), node -> !node.equals("node1"));
            awaitRenewal(address);
            awaitAddress(address);
            lab.lan.reconnect(lab.node("node1"));
            assertThat(server.log()).doesNotContain("RELEASE", "DECLINE");

            Ip reserved = Ip.parse("198.18.6.6");
            server.reserve(mac, reserved).start();
            awaitAddress(reserved);
            awaitDescribed("service", "web", "LeaseAddressChanged", "from %s to %s".formatted(address, reserved));

            deleteService("web");
            eventually().until(server::log, log -> log.contains("RELEASE"));
            eventually().until(() -> api.resources(DHCPLease.class).list().getItems(), List::isEmpty);
            create(Manifests.service("web"));
            awaitAddress(reserved);
        }
    }

    @Test
    void withNoOperatorOrApiServerALeaseIsRenewedThroughARestartAndAFailoverAndEndsWithItsServer() {
        try (DhcpServer server = new DhcpServer(lab, DhcpServer.Make.KEA, 60)
                        .times(2, 12)
                        .start();
                Sniffer sniffer = new Sniffer(lab.client)) {
            create(Manifests.dhcpPool("home"));
            Ip address = serveFromNode1(Manifests.service("web"));
            Host first = lab.node("node1");
            Workload pod = lab.fairlead.speakerPod(first);
            lab.fairlead.operator().stop();
            lab.lan.hideApiServer();

            Runnable answers = () -> assertThat(sniffer.whoHas(address)).hasSize(1);
            forAWhile(Duration.ofSeconds(13), answers);
            lab.fairlead.speaker(first).stop();
            lab.fairlead.launchSpeaker(first, pod).awaitLog("Speaking for node");
            eventually().untilAsserted(answers::run);
            lab.lan.cut(first);
            eventually().untilAsserted(answers::run);
            lab.lan.reconnect(first);
            assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
            assertThat(server.log()).doesNotContain("RELEASE");

            // The stored lease has long run out, which must not cost the Service its address.
            lab.fairlead.startOperator();
            lab.lan.heal();
            awaitRenewal(address);
            assertThat(cluster.addresses("web")).containsExactly(address);
            assertThat(lab.fairlead.operator().log()).doesNotContain("released " + address);

            lab.fairlead.operator().stop();
            server.stop();
            awaitOnlyAnswerFrom(sniffer, address);
            lab.fairlead.startOperator();
            assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.NoDhcpServer))
                    .contains("The lease on " + address + " expired");
            assertThat(cluster.addresses("web")).isEmpty();
            server.start();
            awaitAddress(address);
        }
    }

    @Test
    void eachThingThatKeepsALeaseAwayHasItsOwnReason() {
        create(Manifests.dhcpPool("home"));
        patchPool("home", "{'spec':{'dhcp':{'maxLeases':3}}}");
        create(Manifests.service("web"));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.NoDhcpServer))
                .contains("interface eth0");

        try (DhcpServer server = new DhcpServer(lab, DhcpServer.Make.DNSMASQ, 60)
                .range("198.18.5.10")
                .start("no-ping")) {
            cluster.awaitAnnounced("web");
            Mac snooped = InventedMac.of(
                    api.namespaces()
                            .withName("kube-system")
                            .require()
                            .getMetadata()
                            .getUid(),
                    "default/snooped");
            lab.lan.drop("udp dport 67 @th,288,48 " + snooped.bits());
            Stream.of("late", "snooped").forEach(name -> create(Manifests.service(name)));
            assertThat(cluster.awaitReason("late", Names.ADDRESS_ASSIGNED, Reason.DhcpServerExhausted))
                    .contains("198.18.0.60");
            assertThat(cluster.awaitReason("snooped", Names.ADDRESS_ASSIGNED, Reason.DhcpRequestsDropped))
                    .contains(snooped.toString(), "snooping");
            create(Manifests.service("runaway"));
            cluster.awaitReason("runaway", Names.ADDRESS_ASSIGNED, Reason.LeaseLimitReached);

            try (DhcpServer _ = new DhcpServer(lab, DhcpServer.Make.KEA, 61)
                    .range("198.18.7.1-198.18.7.9")
                    .start()) {
                server.range("198.18.5.10-198.18.5.19").start("no-ping");
                deleteService("snooped");
                assertThat(cluster.awaitReason("runaway", Names.ADDRESS_ASSIGNED, Reason.SeveralDhcpServers))
                        .contains("198.18.0.60", "198.18.0.61", "dhcp.server");
                patchPool("home", "{'spec':{'dhcp':{'server':' 198.18.0.61 '}}}");
                Stream.of("web", "runaway")
                        .forEach(name -> eventually()
                                .until(
                                        () -> cluster.awaitReason(name, Names.ADDRESS_ASSIGNED, Reason.Assigned),
                                        said -> said.contains("server 198.18.0.61")));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anOfferThatIsANodesOrAnotherPoolsOrInUseIsNeverTaken(DhcpServer.Make make) {
        Host printer = lab.lan.addHost("printer", 14);
        // It answers ARP but no ping, which is all that a server tries.
        Stream.concat(lab.nodes.stream(), Stream.of(printer))
                .forEach(
                        each -> each.run(
                                "nft",
                                "add table ip mute; add chain ip mute in { type filter hook input priority 0; }; add rule ip mute in ip saddr 198.18.0.60 drop"));
        try (DhcpServer server = new DhcpServer(lab, make, 60).range("198.18.0.13-198.18.0.15")) {
            server.reserve(InventedMac.of("lab", "default/stuck"), Ip.parse("198.18.0.20"))
                    .start("no-ping", "dhcp-sequential-ip");
            create(Manifests.pool("fixed", "198.18.0.20"));
            create(Manifests.pool("home", PoolSpec.fromLan(new DhcpSettings("eth0", null, null, "lab"), List.of())));
            create(annotated("web", Names.POOL, "home"));
            assertThat(eventually().until(() -> cluster.addresses("web"), shown -> !shown.isEmpty()))
                    .containsExactly(Ip.parse("198.18.0.15"));
            awaitDescribed("service", "web", "node node3's own address", "another machine (" + printer.mac());

            // dnsmasq drops a declined reservation and offers from its range, so only Events keep that refusal.
            create(annotated("stuck", Names.POOL, "home"));
            awaitDescribed("service", "stuck", Reason.DhcpOfferRefused.name(), "fixed range of pool fixed");
            assertThat(cluster.addresses("stuck")).isEmpty();
            assertThat(server.log().lines().filter(line -> line.contains("198.18.0.13")))
                    .isNotEmpty()
                    .noneMatch(line -> line.matches(".*(REQUEST|DECLINE|LEASE_ALLOC).*"));
        } finally {
            lab.nodes.forEach(node -> node.run("nft", "delete table ip mute"));
            lab.lan.remove(printer);
        }
    }
}
