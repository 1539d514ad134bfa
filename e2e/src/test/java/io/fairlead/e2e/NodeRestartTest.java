package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.l2.Frame;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A node or its speaker goes away in good order, and comes back. */
class NodeRestartTest extends LabTest {
    private final Sniffer sniffer = new Sniffer(lab.client);
    private final Host holder = lab.node("node1");
    private Ip address;

    @BeforeEach
    void serveAnAddress() {
        create(Manifests.pool("p", "198.18.1.1", "fd00:18::1:1"));
        address = serveFromNode1(dualStack(Manifests.service("web")));
    }

    @AfterEach
    void closeSniffer() {
        sniffer.close();
    }

    private void assertAnsweredOnlyByAnotherNode() {
        assertThat(cluster.addresses("web"))
                .hasSize(2)
                .allSatisfy(each -> assertThat(sniffer.whoHas(each)).hasSize(1).doesNotContain(holder.mac()));
    }

    @Test
    void theKubeletsWordHandsTheAddressOver() {
        lab.announceShutdown(holder);
        try {
            awaitDescribed("service", "web", "Normal Moved", "because node1 was shutting down");
            awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address));
            assertThat(cluster.holder(address)).isNotEqualTo(holder);
        } finally {
            lab.setCondition(holder, "Ready", true);
        }
    }

    @Test
    void aPinnedAddressLeavesBeforeTheSpeakerEndsAndReturnsOnlyOnceTheNodeForwards() throws IOException {
        patchService("web", "{'metadata':{'annotations':{'fairlead.io/node':'node1'}}}");
        try (var _ = lab.fairlead.keepSpeakerPod(holder)) {
            lab.fairlead.speaker(holder).stop();
        }
        assertAnsweredOnlyByAnotherNode();
        awaitDescribed("service", "web", "because node1 was shutting down");

        lab.killProxy(holder);
        lab.fairlead.start();
        eventually()
                .until(
                        () -> cluster.awaitReason("web", Names.ANNOUNCED, Reason.AnnouncedAwayFromPin),
                        message -> message.contains("service proxy"));
        forAWhile(
                Duration.ofSeconds(2), () -> assertThat(cluster.holder(address)).isNotEqualTo(holder));
        lab.startProxy(holder);
        eventually().until(() -> cluster.holder(address), holder::equals);
    }

    @Test
    void aNodeThatTakesTheApiServerDownWithItHandsOverOnTheWire() throws IOException {
        try (var _ = lab.fairlead.keepSpeakerPod(holder)) {
            lab.fairlead.speaker(holder).stop();
            lab.fairlead.start();
            patchService("web", "{'metadata':{'annotations':{'fairlead.io/node':'node1'}}}");
            for (Ip each : cluster.addresses("web")) {
                eventually().until(() -> cluster.holder(each), holder::equals);
                cluster.awaitGuarded(each, 2);
            }
            lab.lan.hideApiServer();
            lab.fairlead.speaker(holder).stop();
            assertAnsweredOnlyByAnotherNode();
        }
    }

    @Test
    void whileTheSpeakersPodIsReplacedSlowlyClientsStillFindTheHolder() throws IOException {
        int term = cluster.placement(address).term();
        Workload pod = lab.fairlead.speakerPod(holder);
        try (var _ = lab.fairlead.keepSpeakerPod(holder);
                KeptConnection connection = new KeptConnection(lab.client, address)) {
            api.pods()
                    .inNamespace(Names.DEFAULT_NAMESPACE)
                    .withName("speaker-node1")
                    .delete();
            lab.fairlead.speaker(holder).stop();
            // Longer than a speaker that has crashed is given.
            forAWhile(Duration.ofSeconds(15), () -> {
                lab.client.run("ip", "neighbour", "flush", "all");
                connection.assertWorks();
                assertThat(cluster.addresses("web"))
                        .allSatisfy(each -> assertThat(sniffer.whoHas(each)).containsExactly(holder.mac()));
            });
            lab.fairlead.launchSpeaker(holder, pod).awaitLog("answering on");
            connection.assertWorks();
        }
        assertThat(cluster.claim(address).getStatus().term()).isEqualTo(term);
    }

    @Test
    void nobodyAsksForAStartingNodesOwnAddressFromNoAddress() {
        try (Sniffer atNode = new Sniffer(holder)) {
            // As in a boot: the link is up, the address is not there yet, and no speaker runs.
            lab.fairlead.speaker(holder).kill();
            holder.sh("ip address delete " + holder.ipv4() + "/16 dev eth0");
            try {
                eventually().until(() -> cluster.sees("node2", "node1", SpeakerStatus.PeerState.Down));
            } finally {
                lab.lan.configure(holder);
                lab.pods.route(holder);
            }
            List<Frame> questions = atNode.all().stream()
                    .map(Sniffer.Heard::frame)
                    .filter(frame ->
                            frame.kind() == Frame.Kind.ASK && frame.subject().equals(holder.ipv4()))
                    .toList();
            assertThat(questions).isNotEmpty().allMatch(frame -> frame.other() != null);
        }
    }
}
