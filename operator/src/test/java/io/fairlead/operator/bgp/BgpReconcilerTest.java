package io.fairlead.operator.bgp;

import static io.fairlead.operator.MockOperator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.PeerStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.operator.MockOperator;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class BgpReconcilerTest {
    private static final String UP = "state: Established, families: [IPv4]";

    private final MockOperator operator = new MockOperator();

    @BeforeEach
    void peerWithTwoNodes() {
        operator.addNode("a", "192.0.2.201");
        operator.addNode("b", "192.0.2.202");
        operator.create(new BGPPeer(), "tor", PeerSpec.class, OrdersTest.PEER);
        Stream.of("a", "b")
                .forEach(node ->
                        eventually().until(() -> orders(node).peer("tor").isPresent()));
    }

    @AfterEach
    void stop() {
        operator.close();
    }

    private SpeakerSpec orders(String node) {
        return operator.client.resources(Speaker.class).withName(node).get().orders();
    }

    private boolean hasTheTurn(String node) {
        return Boolean.TRUE.equals(orders(node).peers().getFirst().mayReconnect());
    }

    private void report(String node, String session) {
        operator.setStatus(Speaker.class, node, "{sessions: [{node: %s, peer: tor, %s}]}".formatted(node, session));
    }

    private void awaitPeer(String established, Reason reason) {
        eventually().ignoreExceptions().untilAsserted(() -> {
            PeerStatus status = operator.client
                    .resources(BGPPeer.class)
                    .withName("tor")
                    .get()
                    .getStatus();
            assertThat(status.established()).isEqualTo(established);
            assertThat(status.conditions().getFirst().reason()).isEqualTo(reason.name());
        });
    }

    /** Returns the speaker and the value of each series. */
    private List<String> gauge(String name) {
        return operator.metrics.scrape(name::equals).stream()
                .flatMap(metric -> ((GaugeSnapshot) metric).getDataPoints().stream())
                .map(point -> point.getLabels().get("speaker") + " " + (int) point.getValue())
                .toList();
    }

    @Test
    void thePeersStatusAndTheMetricsFollowTheSpeakersUntilThePeerIsDeleted() {
        awaitPeer("0/2", Reason.Connecting);
        report("a", UP + ", bfd: Up");
        report("b", "state: Down, reason: RouterEnded, message: It said so.");
        awaitPeer("1/2", Reason.RouterEnded);
        assertThat(gauge("fairlead_bgp_session_up")).containsExactlyInAnyOrder("a 1", "b 0");

        report("b", UP + ", bfd: Init");
        awaitPeer("2/2", Reason.Established);
        assertThat(gauge("fairlead_bgp_bfd_up")).containsExactlyInAnyOrder("a 1", "b 0");

        operator.client.resources(BGPPeer.class).withName("tor").delete();
        eventually()
                .until(() ->
                        orders("a").peers().isEmpty() && orders("b").peers().isEmpty());
        assertThat(gauge("fairlead_bgp_session_up")).isEmpty();
    }

    @Test
    void anAdvertisementReachesTheNodesThatItSelectsAndACordonTellsOneToLeave() {
        operator.create(
                new BGPAdvertisement(),
                "ad",
                BgpAdvertisementSpec.class,
                "{nodeSelectors: [{matchLabels: {name: a}}]}");
        eventually().until(() -> orders("a").advertisement("ad").isPresent());
        eventually()
                .until(() -> operator.client
                                .resources(BGPAdvertisement.class)
                                .withName("ad")
                                .get()
                                .getStatus()
                        != null);

        operator.client
                .nodes()
                .withName("b")
                .patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"unschedulable\": true}}");
        eventually().until(() -> orders("b").leaving());
        assertThat(orders("b").advertisements()).isEmpty();
        assertThat(orders("a").leaving()).isFalse();
    }

    @Test
    void nodesReconnectForAnEditOneAfterTheOther() {
        String pending = UP + ", reason: ChangePending, message: It waits.";
        report("a", pending);
        eventually().until(() -> hasTheTurn("a"));
        report("b", pending);
        awaitPeer("2/2", Reason.ChangePending);
        assertThat(hasTheTurn("b")).isFalse();

        report("a", UP);
        eventually().until(() -> hasTheTurn("b"));
        assertThat(hasTheTurn("a")).isFalse();
    }
}
