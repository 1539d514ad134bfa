package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.kube.readers.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SessionAgesTest {
    private static final SpeakerSpec ORDERS = new SpeakerSpec(
            List.of(Json.MAPPER.convertValue(
                    Map.of("name", "tor", "holdSeconds", 90, "redialSeconds", 5), NodePeer.class)),
            List.of(),
            false);

    @ParameterizedTest
    @CsvSource({"Up, BfdDown, 5000", ", RouterEnded, 5000", ", ConnectionLost, 35000", "Down, HoldTimeExpired, 35000"})
    void aSessionIsLostOnlyOnceOtherNodesWouldHaveMissedTheSameRouter(String bfd, Reason reason, long afterMs) {
        SessionAges ages = new SessionAges();
        ages.note(
                ORDERS,
                List.of(new BgpSession("a", "tor", BgpSession.State.Established, List.of(), bfd, null, null)),
                -20_000);
        assertThat(ages.steady(-5_001)).isEmpty();
        assertThat(ages.steady(-5_000)).containsExactly("tor");

        ages.note(ORDERS, List.of(BgpSession.down("a", "tor", reason, "")), 0);
        ages.note(ORDERS, List.of(BgpSession.down("a", "tor", Reason.Refused, "")), 1_000);

        assertThat(ages.steady(1_000)).isEmpty();
        assertThat(ages.lost(afterMs - 1)).isEmpty();
        assertThat(ages.lost(afterMs)).containsExactly("tor");
    }
}
