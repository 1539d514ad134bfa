package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.link.FrameCodec;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A released address is chosen last, so the tests that count on the order use ranges of their own. */
class ConflictTest extends LabTest {
    private final Host stranger = lab.lan.addHost("stranger", 50);

    @AfterEach
    void removeStranger() {
        lab.lan.remove(stranger);
    }

    @Test
    void chosenAddressesThatAreTakenArePassedOver() {
        stranger.sh("ip address add 198.18.8.1/16 dev eth0; ip address add fd00:18::8:1/64 dev eth0 nodad");
        create(Manifests.pool("p", "198.18.8.1-198.18.8.2", "fd00:18::8:1-fd00:18::8:2"));
        try (var _ = new AddressHistory(api);
                Sniffer sniffer = new Sniffer(lab.client)) {
            create(dualStack(Manifests.service("web")));
            cluster.awaitAnnounced("web");
            assertThat(cluster.addresses("web")).containsExactly(Ip.parse("198.18.8.2"), Ip.parse("fd00:18::8:2"));
            assertThat(sniffer.claims(Ip.parse("198.18.8.1"))).isEmpty();
            Cluster.eventually().until(() -> cluster.claims().size() == 2);
        }
    }

    @Test
    void aDeviceThatAnswersAQuarterOfASecondLateKeepsItsAddress() {
        Ip taken = Ip.parse("198.18.13.1");
        Mac mac = stranger.mac();
        create(Manifests.pool("p", taken + "-" + taken.plus(1)));
        try (Sniffer sleeper = new Sniffer(stranger)) {
            create(Manifests.service("web"));
            Frame question = Cluster.eventually()
                    .pollInterval(Duration.ofMillis(5))
                    .until(
                            () -> sleeper.all().stream()
                                    .map(Sniffer.Heard::frame)
                                    .filter(frame -> frame.subject().equals(taken))
                                    .findFirst(),
                            Optional::isPresent)
                    .orElseThrow();
            Io.pause(Duration.ofMillis(250));
            sleeper.send(FrameCodec.encode(new Frame(Frame.Kind.ANSWER, mac, question.from(), taken, null, null)));
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(taken.plus(1));
        }
    }

    @ParameterizedTest
    @CsvSource({"first install, 10", "restart, 11"})
    void aServiceWaitsForTheSpeakerThatWillCheckItsAddress(String occasion, int range) {
        Host only = lab.nodes.getFirst();
        Ip taken = Ip.parse("198.18." + range + ".1");
        stranger.sh("ip address add " + taken + "/16 dev eth0");
        create(Manifests.advertisement(only.name()));
        if (occasion.equals("restart")) {
            lab.fairlead.speaker(only).stop();
        } else {
            lab.fairlead.stop();
            lab.fairlead.startOperator();
        }
        try (var _ = new AddressHistory(api);
                Sniffer sniffer = new Sniffer(lab.client)) {
            create(Manifests.pool("p", taken + "-" + taken.plus(1)));
            create(Manifests.service("web"));
            assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AwaitingSpeaker))
                    .contains(taken.toString(), "fairlead-speaker");
            assertThat(cluster.addresses("web")).isEmpty();

            lab.fairlead.start();
            assertThat(cluster.awaitAnnounced("web")).isEqualTo(taken.plus(1));
            assertThat(sniffer.claims(taken)).isEmpty();
        }
    }

    @Test
    void requestedAndLongHeldAddressesAreOnlyReported() {
        Ip address = Ip.parse("198.18.1.1");
        stranger.sh("ip address add 198.18.1.1/16 dev eth0");
        create(Manifests.pool("p", "198.18.1.0/28"));
        create(annotated("web", Names.ADDRESSES, address.toString()));
        awaitDescribed(
                "service", "web", "Warning AddressConflict", stranger.mac().toString(), "no node announces it");
        stranger.sh("ip address delete 198.18.1.1/16 dev eth0");
        assertThat(cluster.awaitAnnounced("web")).isEqualTo(address);

        stranger.sh("ip address add 198.18.1.1/16 dev eth0");
        assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.AddressConflict))
                .contains(stranger.mac().toString(), "as does node");
        assertThat(cluster.addresses("web")).containsExactly(address);
    }

    @Test
    void aNodeWhoseKernelAnswersIsNamedWithTheCure() {
        create(Manifests.advertisement("node1"));
        create(Manifests.pool("p", "198.18.9.1-198.18.9.9"));
        // What kube-proxy does in IPVS mode, which this kernel lacks.
        lab.node("node2").sh("ip address add 198.18.9.1/32 dev lo");
        try {
            create(Manifests.service("web"));
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.AddressConflict))
                    .contains("node node2", "strictARP");
            assertThat(cluster.addresses("web")).containsExactly(Ip.parse("198.18.9.1"));
        } finally {
            lab.node("node2").sh("ip address delete 198.18.9.1/32 dev lo");
        }
    }

    @Test
    void aMachineThatAnswersForEverythingDoesNotBurnThroughThePool() {
        stranger.sh("ip route add local 198.18.1.0/24 dev lo");
        create(Manifests.pool("p", "198.18.1.0/24"));
        create(Manifests.service("web"));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.AddressConflict))
                .contains("proxy ARP");
        awaitDescribed("flpool", "p", "Used: 1 ");
        patchPool("p", "{'spec':{'conflictCheck':false}}");
        cluster.awaitAnnounced("web");
    }

    @Test
    void anAddressThatNoSpeakerCouldCheckIsExchangedIfItTurnsOutToBeTaken() {
        Ip taken = Ip.parse("198.18.12.1");
        stranger.sh("ip address add " + taken + "/16 dev eth0");
        L2Advertisement nowhere = create(Manifests.advertisement("absent"));
        create(Manifests.pool("p", taken + "-" + taken.plus(1)));
        create(Manifests.service("web"));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned))
                .contains(taken.toString(), "unchecked", "will get another address");

        lab.fairlead.operator().stop();
        api.resource(nowhere).delete();
        lab.fairlead.startOperator();
        assertThat(cluster.awaitAnnounced("web")).isEqualTo(taken.plus(1));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned))
                .doesNotContain("unchecked");
    }

    @Test
    void aRequestedAddressDoesNotWaitForASpeaker() {
        Host only = lab.nodes.getFirst();
        create(Manifests.advertisement(only.name()));
        lab.fairlead.speaker(only).stop();
        create(Manifests.pool("p", "198.18.1.1"));
        create(annotated("web", Names.ADDRESSES, "198.18.1.1"));
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned))
                .contains("unchecked")
                .doesNotContain("another address");
        cluster.awaitReason("web", Names.ANNOUNCED, Reason.SpeakerSilent);

        lab.fairlead.start();
        cluster.awaitAnnounced("web");
        assertThat(cluster.awaitReason("web", Names.ADDRESS_ASSIGNED, Reason.Assigned))
                .doesNotContain("unchecked");
    }
}
