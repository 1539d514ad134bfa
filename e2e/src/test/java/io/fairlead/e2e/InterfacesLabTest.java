package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Dmz;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InterfacesLabTest extends LabTest {
    @ParameterizedTest(name = "link-local {0}")
    @ValueSource(booleans = {true, false})
    void aNamedInterfaceWithNoAddressIsAnnouncedOnAndWatched(boolean linkLocal) {
        try (Dmz dmz = new Dmz(lab, linkLocal);
                Sniffer sniffer = new Sniffer(dmz.visitor)) {
            create(Dmz.advertisement(Dmz.LINK));
            create(Manifests.pool("p", "198.19.40.1"));
            create(Manifests.bareService("web", Family.IPv4));
            Ip address = cluster.awaitAnnounced("web");
            cluster.awaitGuarded(address, 2);
            Host holder = cluster.holder(address);
            Host next = lab.node(cluster.placement(address).standbys().getFirst());
            assertThat(sniffer.whoHas(address)).containsExactly(dmz.macOf(holder));

            // The holder keeps its Lease, so only its standby can tell.
            dmz.cut(holder);
            Cluster.eventually().until(() -> sniffer.whoHas(address), List.of(dmz.macOf(next))::equals);
        }
    }

    @Test
    void twoAdvertisementsForTwoInterfacesAreBothAnswered() {
        try (Dmz dmz = new Dmz(lab, true);
                Sniffer there = new Sniffer(dmz.visitor);
                Sniffer here = new Sniffer(lab.client)) {
            create(Dmz.advertisement(Dmz.LINK));
            create(Dmz.advertisement("eth0"));
            create(Manifests.pool("p", "198.18.1.1"));
            create(Manifests.bareService("web", Family.IPv4));
            Ip address = cluster.awaitAnnounced("web");

            awaitOnlyAnswerFrom(here, address, cluster.holder(address));
            Cluster.eventually()
                    .until(() -> there.whoHas(address), List.of(dmz.macOf(cluster.holder(address)))::equals);
        }
    }

    @Test
    void aFloatingAddressThatLeavesTheHolderMovesNothing() {
        Host holder = lab.node("node1");
        holder.sh("ip address add 198.18.0.5/16 dev eth0");
        try {
            awaitDescribed("flspeaker", "node1", "198.18.0.5/16");
            create(Manifests.pool("p", "198.18.1.1"));
            serveFromNode1(Manifests.service("web"));
        } finally {
            holder.sh("ip address delete 198.18.0.5/16 dev eth0");
        }

        forAWhile(
                Duration.ofSeconds(2),
                () -> assertThat(cluster.holder(Ip.parse("198.18.1.1"))).isEqualTo(holder));
    }

    @Test
    void aNodeWithHundredsOfInterfacesCapturesOnlyOnThoseInUse() {
        Host node = lab.node("node1");
        node.sh(
                "for n in $(seq 200); do echo link add many$n up group 7 type bridge; echo address add 198.19.$n.1/24 dev many$n; done | ip -batch -");
        try {
            awaitDescribed("flspeaker", "node1", "198.19.200.1/24");
            create(Manifests.advertisement("node1"));
            create(Manifests.pool("p", "198.19.77.9"));
            create(Manifests.bareService("web", Family.IPv4));

            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.Announced))
                    .contains("interface many77");
            assertThat(node.sh("tail -n +2 /proc/net/packet").lines()).hasSizeLessThanOrEqualTo(2 * 9);
        } finally {
            node.sh("ip link delete group 7");
        }
    }
}
