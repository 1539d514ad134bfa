package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.ResourceNotFoundException;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.RealNode;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * Interfaces that the lab's own kernel may lack. The visitor is a namespace of the guest with eth3 in it, so that a
 * client can tag its frames. They still cross the lab's bridge on their way to eth0.
 */
@Order(5)
class InterfacesTest extends InstalledTest {
    @BeforeEach
    void addTheVisitor() {
        guest.sh("ip netns add visitor; ip link set eth3 netns visitor; ip -n visitor link set eth3 up");
    }

    @AfterEach
    void removeWhatWasAdded() {
        guest.sh("""
                ip -n visitor link set eth3 netns 1
                ip netns delete visitor
                for link in eth0.20 bond0 macvlan0; do ip link delete $link 2>/dev/null || true; done
                """);
    }

    private static void awaitPageAtTheVisitor(Ip address) {
        eventually()
                .alias("a page from " + address)
                .until(
                        () -> guest.sh("ip netns exec visitor timeout 10 wget -qO- 'http://%s' || true"
                                .formatted(address.withPort(80))),
                        page -> page.startsWith("web-"));
    }

    private static void awaitLink(String name) {
        eventually()
                .alias("the speaker to find " + name)
                .ignoreException(ResourceNotFoundException.class)
                .until(() ->
                        api.resources(Speaker.class).withName(RealNode.NAME).require().getStatus().interfaces().stream()
                                .anyMatch(link -> link.name().equals(name)));
    }

    private static void addVlanToTheVisitor() {
        guest.sh("""
                ip -n visitor link add link eth3 name vlan up type vlan id 20
                ip -n visitor address add 198.19.20.100/24 dev vlan
                ip -n visitor address add fd00:19:20::100/64 dev vlan nodad
                """);
    }

    @Test
    void aVlanWithAnAddressAnswersForItsOwnSubnetAlone() {
        addVlanToTheVisitor();
        guest.sh("""
                ip link add link eth0 name eth0.20 type vlan id 20
                ip address add 198.19.20.21/24 dev eth0.20
                ip address add fd00:19:20::21/64 dev eth0.20 nodad
                ip link set eth0.20 up
                """);
        awaitLink("eth0.20");
        create(Manifests.pool("vlan", "198.19.20.1", "fd00:19:20::1"));
        create(service("web"));
        assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.Announced))
                .contains("on interface eth0.20");
        assertThat(cluster.addresses("web")).hasSize(2).allSatisfy(InterfacesTest::awaitPageAtTheVisitor);
        assertThat(lab.client
                        .attempt("arping", "-c", "3", "-I", "eth0", "198.19.20.1")
                        .output())
                .as("asked without the tag")
                .contains("0 packets received");
    }

    @Test
    void aVlanWithNoAddressAnswersWhenAnAdvertisementNamesIt() {
        addVlanToTheVisitor();
        guest.sh("""
                ip link add link eth0 name eth0.20 type vlan id 20
                echo 1 > /proc/sys/net/ipv6/conf/eth0.20/disable_ipv6
                ip link set eth0.20 up
                ip route add 198.19.20.0/24 dev eth0.20
                """);
        awaitLink("eth0.20");
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: L2Advertisement
                metadata: {name: vlan}
                spec: {interfaces: [eth0.20]}
                """);
        create(Manifests.pool("vlan", "198.19.20.2"));
        create(service("web"));
        // Each kind has its own watch, so the operator may hear of the advertisement last.
        eventually()
                .untilAsserted(() -> assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.Announced))
                        .contains("on interface eth0.20"));
        awaitPageAtTheVisitor(Ip.parse("198.19.20.2"));
    }

    @Test
    void aMacvlanWithNoAddressIsNotTakenForAPodsInterface() {
        guest.sh("ip link add link eth0 name macvlan0 up type macvlan");
        awaitLink("macvlan0");
        assertThat(lab.kubectl("get", "flspeaker", RealNode.NAME, "--output=yaml"))
                .doesNotContain("veth");
    }

    @Test
    void priorityTaggedFramesAreAnswered() {
        guest.sh("""
                ip -n visitor address add 198.18.0.101/16 dev eth3
                ip -n visitor address add fd00:18::101/64 dev eth3 nodad
                tc -n visitor qdisc add dev eth3 clsact
                tc -n visitor filter add dev eth3 egress matchall action vlan push id 0 priority 5
                """);
        createPool();
        create(service("web"));
        cluster.awaitAnnounced("web");
        assertThat(cluster.addresses("web")).hasSize(2).allSatisfy(InterfacesTest::awaitPageAtTheVisitor);
        assertThat(guest.sh("tc -n visitor -s filter show dev eth3 egress")).containsPattern("Sent [1-9]");
    }

    @Test
    void aBondKeepsAnsweringWhenItsActiveMemberGoesDown() throws IOException {
        guest.sh("""
                modprobe bonding max_bonds=0
                ip link add bond0 type bond mode active-backup miimon 100
                ip link set eth1 master bond0
                ip link set eth2 master bond0
                ip address add 198.19.30.21/24 dev bond0
                ip link set bond0 up
                """);
        lab.client.sh("ip address add 198.19.30.100/24 dev eth0");
        String active = awaitActiveMemberOtherThan("");
        try {
            awaitLink("bond0");
            create(Manifests.pool("bond", "198.19.30.1"));
            create(service("web"));
            Ip address = awaitServed("web");
            assertThat(cluster.claim(address).getStatus().interfaceName()).isEqualTo("bond0");
            try (var connection = new EchoConnection(lab.client, address)) {
                guest.setCarrier(active, false);
                awaitActiveMemberOtherThan(active);
                connection.assertWorks();
            }
            forgetNeighbours();
            assertThat(awaitServed("web")).isEqualTo(address);
        } finally {
            guest.setCarrier(active, true);
            lab.client.sh("ip address delete 198.19.30.100/24 dev eth0");
        }
    }

    @Test
    void aBondThatSendsFromSeveralMacsIsOneNodeToItsStandby() throws IOException {
        guest.sh("""
                modprobe bonding max_bonds=0
                ip link add bond0 type bond mode balance-alb miimon 100
                ip link set eth1 master bond0
                ip link set eth2 master bond0
                ip address add 198.19.30.21/24 dev bond0
                ip link set bond0 up
                """);
        lab.client.sh("ip address add 198.19.30.100/24 dev eth0");
        node1.sh("ip address add 198.19.30.11/24 dev eth0");
        try {
            awaitLink("bond0");
            create(Manifests.pool("bond", "198.19.30.1"));
            create(service("web"));
            Ip address = awaitServed("web");
            Daemon standby = lab.fairlead.launchSpeaker(node1);
            try (var connection = new EchoConnection(lab.client, address)) {
                cluster.awaitGuarded(address, 1);
                assertThat(api.resources(Speaker.class)
                                .withName(RealNode.NAME)
                                .require()
                                .getStatus()
                                .interfaces())
                        .anyMatch(link ->
                                link.name().equals("bond0") && link.memberMacs().size() == 1);
                // The bond deals its partners out to its members anew every ten seconds.
                Io.pause(Duration.ofSeconds(35));
                connection.assertWorks();
                assertThat(standby.log()).doesNotContain("taking over", "stopped answering", "answers for it too");
                assertThat(cluster.claim(address).getStatus().conflictMac()).isNull();
            } finally {
                standby.stop();
                api.resources(Speaker.class).withName(node1.name()).delete();
            }
        } finally {
            node1.sh("ip address delete 198.19.30.11/24 dev eth0");
            lab.client.sh("ip address delete 198.19.30.100/24 dev eth0");
        }
    }

    private static String awaitActiveMemberOtherThan(String former) {
        return eventually()
                .until(
                        () -> guest.sh("cat /sys/class/net/bond0/bonding/active_slave")
                                .strip(),
                        member -> !member.isEmpty() && !member.equals(former));
    }
}
