package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.RealNode;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The guest's speaker, beside one in a namespace. */
@Order(4)
class TakeoverTest extends InstalledTest {
    private boolean secondSpeaker;

    @AfterEach
    void stopTheSecondSpeaker() {
        if (secondSpeaker) {
            lab.fairlead.speaker(node1).stop();
            api.resources(Speaker.class).withName(node1.name()).delete();
        }
    }

    private void startTheSecondSpeaker() {
        lab.fairlead.launchSpeaker(node1);
        secondSpeaker = true;
    }

    private static String holderOf(Ip address) {
        return cluster.placement(address).holder();
    }

    private static Mac macInClientsCache(Ip address) {
        return Mac.parse(lab.client
                .run("ip", "neighbour", "show", address.toString())
                .replaceAll("(?s).*lladdr (\\S+).*", "$1"));
    }

    @Test
    void eachNodeTakesOverFromTheOther() {
        // Each node's pods are cut off with it, so there is a Service for each side.
        lab.pods.start("web-beside", "beside", node1);
        createPool();
        create(service("on-guest"));
        create(service("on-node1")
                .edit()
                .editSpec()
                .addToSelector("app", "beside")
                .endSpec()
                .build());
        Ip onGuest = awaitServed("on-guest");
        Ip onNode1 = awaitServed("on-node1");
        startTheSecondSpeaker();
        Stream.of(onGuest, onNode1).forEach(address -> cluster.awaitGuarded(address, 1));
        assertThat(holderOf(onNode1)).isEqualTo(RealNode.NAME);

        // The operator is on the guest, so it has no part in this.
        lab.lan.cut(guest.host);
        assertThat(cluster.awaitPage(onNode1, 80)).isEqualTo("web-beside");
        assertThat(macInClientsCache(onNode1)).isEqualTo(node1.mac());
        lab.lan.reconnect(guest.host);
        eventually().until(() -> holderOf(onGuest), node1.name()::equals);
        cluster.awaitGuarded(onGuest, 1);
        awaitServed("on-guest");

        lab.lan.cut(node1);
        awaitServed("on-guest");
        assertThat(macInClientsCache(onGuest)).isEqualTo(guest.mac("eth0"));
        eventually().until(() -> holderOf(onGuest), RealNode.NAME::equals);
    }

    @Test
    void aReplacedSpeakerKeepsItsAddressAndOneThatIsToldToStopHandsItOver() {
        createPool();
        create(service("web"));
        Ip address = awaitServed("web");
        startTheSecondSpeaker();
        cluster.addresses("web").forEach(each -> cluster.awaitGuarded(each, 1));
        int term = cluster.placement(address).term();

        lab.kubectl("delete", "pod", "--namespace=" + Names.DEFAULT_NAMESPACE, name(awaitPod("speaker")));
        forgetNeighbours();
        cluster.awaitPage(address, 80);
        assertThat(macInClientsCache(address)).isEqualTo(guest.mac("eth0"));
        String container = awaitPod("speaker")
                .getStatus()
                .getContainerStatuses()
                .getFirst()
                .getContainerID();
        cluster.awaitGuarded(address, 1);
        assertThat(cluster.claim(address).getStatus().term()).isEqualTo(term);

        // What systemd does in a shutdown. Here the kubelet starts the container again.
        guest.sh("ctr --namespace k8s.io tasks kill --signal SIGTERM " + container.replace("containerd://", ""));
        eventually().until(() -> holderOf(address), node1.name()::equals);
        assertThat(lab.fairlead.speaker(node1).log()).doesNotContain("its speaker does not answer");
        eventually().until(() -> restarts(awaitPod("speaker")) == 1);
        acceptRestarts();
    }

    @Test
    void underIpvsTheGuestsKernelAnswersTooUntilStrictArpIsSet() {
        startTheSecondSpeaker();
        create(Manifests.advertisement(node1.name()));
        createPool();
        create(service("web"));
        Ip address = awaitServed("web");
        try (Sniffer sniffer = new Sniffer(lab.client)) {
            guest.sh("start-proxy --proxy-mode=ipvs");
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.AddressConflict))
                    .contains("node guest", "strictARP");

            guest.sh("start-proxy --proxy-mode=ipvs --ipvs-strict-arp");
            eventually().until(() -> guest.sh("ip address").contains(" " + address + "/32"));
            assertThat(awaitServed("web")).isEqualTo(address);
            eventually().until(() -> sniffer.whoHas(address), List.of(node1.mac())::equals);
        } finally {
            guest.sh("start-proxy --proxy-mode=iptables");
        }
    }
}
