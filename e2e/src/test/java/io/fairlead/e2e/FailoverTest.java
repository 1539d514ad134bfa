package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.time.Timers;
import io.fairlead.speaker.l2.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(LabTest.WITH_REAL_TIMERS)
class FailoverTest extends LabTest {
    private final Sniffer sniffer = new Sniffer(lab.client);
    private Ip address;
    private Host holder;
    private Host first;
    private Host second;

    /** After an outage, speakers reconnect at TCP's own pace, which shorter Leases would not outlast. */
    @Override
    protected Timers timers() {
        return Timers.IN_USE;
    }

    /** The pod is on the last standby, which no test cuts off for good. */
    @BeforeEach
    void serveAnAddress() {
        create(Manifests.pool("p", "198.18.1.1", "fd00:18::1:1"));
        address = serveFromNode1(dualStack(Manifests.service("web")));
        holder = lab.node("node1");
        first = lab.node("node2");
        second = lab.node("node3");
    }

    @AfterEach
    void closeSniffer() {
        sniffer.close();
    }

    private void awaitBothFamiliesOn(Host node) {
        for (Ip each : cluster.addresses("web")) {
            awaitOnlyAnswerFrom(sniffer, each, node);
            assertThat(cluster.awaitPage(each, 80)).isEqualTo("web");
            assertThat(lab.client.run("ip", "neighbour", "show", each.toString()))
                    .contains(node.mac().toString());
        }
    }

    private void assertOnlyClaimant(Host node) {
        assertThat(sniffer.claims(address))
                .extracting(heard -> heard.frame().from())
                .isSubsetOf(node.mac());
    }

    @Test
    void withoutTheApiServerAStandbyTakesOverKeepsItThroughARestartAndRecordsItLater() throws IOException {
        awaitBothFamiliesOn(holder);
        Workload pod = lab.fairlead.speakerPod(first);
        lab.lan.hideApiServer();
        lab.lan.cut(holder);
        awaitBothFamiliesOn(first);
        try (KeptConnection connection = new KeptConnection(lab.client, address)) {
            Path saved = Lab.WORK.resolve("speaker-node2/var/lib/fairlead/state.jsonl");
            Cluster.eventually()
                    .until(() -> Files.readString(saved).split("\"status\":.\"node\":\"node2\"", -1).length == 3);
            sniffer.clear();
            lab.fairlead.speaker(first).kill();
            lab.fairlead.launchSpeaker(first, pod).awaitLog("saved claims");
            awaitBothFamiliesOn(first);

            lab.lan.reconnect(holder);
            lab.lan.heal();
            awaitDescribed("service", "web", address + " is announced from node " + first.name());
            forAWhile(Duration.ofSeconds(1), connection::assertWorks);
            assertOnlyClaimant(first);
        }
    }

    @Test
    void aReturningHolderSendsNothingAndBreaksNoConnection() throws IOException {
        lab.lan.cut(holder);
        Cluster.eventually().until(() -> cluster.holder(address).equals(first));
        lab.fairlead.speaker(holder).awaitLog("hears no peer");
        awaitBothFamiliesOn(first);
        try (KeptConnection connection = new KeptConnection(lab.client, address)) {
            sniffer.clear();
            lab.lan.reconnect(holder);
            forAWhile(Duration.ofSeconds(2), connection::assertWorks);
        }
        awaitBothFamiliesOn(first);
        assertOnlyClaimant(first);
    }

    @Test
    void theHolderAndTheFirstStandbyDieTogether() {
        lab.lan.hideApiServer();
        lab.lan.cut(holder, first);
        awaitBothFamiliesOn(second);
    }

    @Test
    void inAClusterOfTwoTheGatewayIsTheWitness() {
        create(Manifests.advertisement("node1", "node3"));
        cluster.addresses("web").forEach(each -> cluster.awaitGuarded(each, 1));
        lab.lan.hideApiServer();
        lab.lan.cut(first);
        lab.lan.cut(holder);
        awaitBothFamiliesOn(second);
    }

    @Test
    void standbysOnAnIslandDoNotKeepWhatTheyTook() {
        awaitBothFamiliesOn(holder);
        int logged = lab.fairlead.speaker(first).log().length();
        lab.lan.split(first, second);
        Cluster.eventually()
                .until(() -> lab.fairlead.speaker(first).log().substring(logged).contains("taking over"));
        Io.pause(Duration.ofSeconds(4));
        lab.lan.reconnect(first, second);
        Cluster.eventually()
                .until(() -> lab.fairlead.speaker(first).log().substring(logged).contains("leaving it to node node1"));
        awaitBothFamiliesOn(holder);
    }

    @Test
    void restartsAPauseACutStandbyAndAFloodMoveNothing() throws IOException {
        int term = cluster.placement(address).term();
        try (KeptConnection connection = new KeptConnection(lab.client, address)) {
            for (Host node : lab.nodes) {
                Workload pod = lab.fairlead.speakerPod(node);
                lab.fairlead.speaker(node).stop();
                lab.fairlead.launchSpeaker(node, pod).awaitLog("Speaking for node");
                connection.assertWorks();
            }
            cluster.awaitGuarded(address, 2);
            String pid = Long.toString(lab.fairlead.speaker(holder).pid());
            Host.CONTROL.sh("kill -STOP " + pid + "; sleep 2; kill -CONT " + pid);
            connection.assertWorks();

            lab.lan.cut(first);
            forAWhile(Duration.ofSeconds(1), connection::assertWorks);
            lab.lan.reconnect(first);

            Random random = new Random(1);
            for (int n = 0; n < 100_000; n++) {
                byte[] frame = sniffer.question(n % 2 == 0 ? address : address.plus(n));
                // Header bytes only: made-up senders would poison the kernels' caches, which is no test of the speaker.
                frame[14 + random.nextInt(8)] ^= (byte) (n % 3 == 0 ? random.nextInt(256) : 0);
                sniffer.send(frame);
            }
            connection.assertWorks();
        }
        sniffer.clear();
        awaitBothFamiliesOn(holder);
        assertThat(cluster.claim(address).getStatus().term()).isEqualTo(term);
        assertThat(lab.nodes)
                .allSatisfy(
                        node -> assertThat(lab.fairlead.speaker(node).log()).doesNotContain("taking over", "ERROR"));
    }

    @Test
    void aSpeakerThatStaysDeadLosesItsAddresses() {
        cluster.awaitRenewalBy(holder);
        lab.fairlead.speaker(holder).kill();
        Cluster.eventually()
                .until(() -> Stream.of(first, second)
                        .map(standby -> lab.fairlead.speaker(standby).log())
                        .anyMatch(log -> log.contains("node node1 is up, but its speaker does not answer")));
        Cluster.eventually().until(() -> cluster.holder(address), first::equals);
        awaitOnlyAnswerFrom(sniffer, address, first);
    }

    @Test
    void cordoningHandsOverWithoutAGapAndDeletingANodeMovesItsAddresses() {
        int logged = lab.fairlead.speaker(holder).log().length();
        lab.kubectl("cordon", holder.name());
        try {
            // It answered until it heard the next holder do so.
            Cluster.eventually()
                    .until(() -> lab.fairlead
                            .speaker(holder)
                            .log()
                            .substring(logged)
                            .contains(address + ": leaving it to node"));
        } finally {
            lab.kubectl("uncordon", holder.name());
        }
        Host next = cluster.holder(address);
        awaitOnlyAnswerFrom(sniffer, address, next);
        lab.kubectl("delete", "node", next.name());
        try {
            Cluster.eventually().until(() -> !cluster.holder(address).equals(next));
            awaitOnlyAnswerFrom(sniffer, address, cluster.holder(address));
        } finally {
            lab.register(next);
        }
    }

    @Test
    void whereAFirewallDropsPingsFailoverIsSlowAndSaysSo() {
        lab.lan.drop("icmp type echo-request");
        Cluster.eventually().until(() -> cluster.sees("node2", "node1", SpeakerStatus.PeerState.UpWithoutPing));
        assertThat(cluster.holder(address)).isEqualTo(holder);
        lab.lan.cut(holder);
        Cluster.eventually().until(() -> sniffer.whoHas(address), answers -> answers.size() == 1);
    }

    @Test
    void aFirewallThatLimitsPingsIsReportedOnce() {
        // At a limit near their own rate, the standbys may get by on pings, and have nothing to report.
        holder.run(
                "nft",
                "add table inet rationed; add chain inet rationed pings { type filter hook input priority 0; }; add rule inet rationed pings icmp type echo-request limit rate over 30/minute drop");
        try {
            Cluster.eventually()
                    .until(() -> cluster.sees("node2", "node1", SpeakerStatus.PeerState.UpWithoutPing)
                            || cluster.sees("node3", "node1", SpeakerStatus.PeerState.UpWithoutPing));
            Io.pause(Duration.ofSeconds(6));
            assertThat(Stream.of(first, second)
                            .map(standby -> lab.fairlead
                                    .speaker(standby)
                                    .log()
                                    .lines()
                                    .filter(line -> line.contains("limits pings"))
                                    .count()))
                    .contains(1L)
                    .isSubsetOf(0L, 1L);
            assertThat(cluster.holder(address)).isEqualTo(holder);
        } finally {
            holder.run("nft", "delete table inet rationed");
        }
    }

    @Test
    void afterTheWholeLanWasCutForLongerThanALeaseTheSameNodeAnswersAndNoneForWhatWasReleased() {

        // In one stroke; port by port, a standby would rightly take over from a holder that went first.
        lab.lan.dropEverything();
        Host.CONTROL.run("kubectl", "patch", "service/web", "--type=json", "--patch", """
                [{"op": "replace", "path": "/spec/ipFamilyPolicy", "value": "SingleStack"}]""");
        Io.pause(Duration.ofMillis(timers().speakerLeaseMs() + timers().renewalMs() / 2));
        sniffer.clear();
        lab.lan.heal();
        Cluster.eventually()
                .until(() -> sniffer.claims(address).stream()
                        .anyMatch(heard -> heard.frame().kind() == Frame.Kind.ANNOUNCE));
        cluster.awaitAnnounced("web");
        cluster.awaitGuarded(address, 2);
        awaitBothFamiliesOn(holder);
        assertOnlyClaimant(holder);
        awaitOnlyAnswerFrom(sniffer, Ip.parse("fd00:18::1:1"));
    }
}
