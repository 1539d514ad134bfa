package io.fairlead.cluster.migration;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Move;
import io.fairlead.api.v1beta1.MoveHistory;
import io.fairlead.api.v1beta1.Placement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClaimMigrationTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
    private static final ClaimSpec PLAIN = new ClaimSpec("192.0.2.1", "p", List.of(), true, true, Placement.NOWHERE);

    @ParameterizedTest
    @CsvSource({"false, false, 0", "true, false, 0", "false, true, 0", "false, false, 1", "true, false, 20"})
    void aClaimWhoseFieldsWereDroppedReadsAsItWasWritten(boolean provisional, boolean reserved, int moves) {
        MoveHistory history = MoveHistory.NONE;
        for (int i = 0; i < moves; i++) {
            history = history.then(Move.of(NOON.plusMillis(1001L * i), "a.lan", i == 19 ? null : "b", "Cordoned"));
        }
        ClaimSpec written = PLAIN.withPast(provisional, reserved, history);
        KubernetesSerialization json = new KubernetesSerialization();

        assertThat(history.moves()).hasSize(Math.min(8, moves));
        assertThat(ClaimMigration.specOf(PLAIN, ClaimMigration.annotationsOf(written)))
                .isEqualTo(written);
        assertThat(json.unmarshal(json.asJson(written), ClaimSpec.class)).isEqualTo(written);
    }

    @Test
    void movesAreShownOneToALine() {
        MoveHistory history = MoveHistory.NONE
                .then(Move.of(NOON.plusMillis(18_018), "a.lan", "b", "Cordoned"))
                .then(Move.of(NOON.plusMillis(19_019), "a.lan", null, "Cordoned"));
        assertThat(ClaimMigration.annotationsOf(PLAIN.withPast(false, false, history)))
                .isEqualTo(Map.of(
                        Names.MOVES, "2030-01-01T12:00:19Z a.lan - Cordoned\n2030-01-01T12:00:18Z a.lan b Cordoned"));
    }

    private static MoveHistory read(String text) {
        return ClaimMigration.specOf(PLAIN, Map.of(Names.MOVES, text)).moveHistory();
    }

    @ParameterizedTest
    @CsvSource({"Requested, Cordoned, b, ", "Cordoned, Requested, , a", "Takeover, Requested, , "})
    void onlyTheLastMoveSteersPlacement(String last, String earlier, String requested, String drained) {
        MoveHistory history = read("2030-01-01T12:00:00Z a b %s\n2030-01-01T11:00:00Z c a %s".formatted(last, earlier));
        assertThat(history.requestedNode()).isEqualTo(requested);
        assertThat(history.drainedNode()).isEqualTo(drained);
    }

    @Test
    void readsALaterReleasesLinesAndLeavesOutSpoiltOnes() {
        MoveHistory history = read("""
                yesterday a b Cordoned
                  2030-01-01T12:00:00Z a b Eclipse with more fields
                2030-01-01T11:00:00Z a
                2030-13-01T11:00:00Z a b Cordoned
                2030-01-01T10:00:00Z b a Cordoned
                """);
        assertThat(history.moves()).extracting(Move::why).containsExactly("of Eclipse", "b was cordoned");
    }

    @Test
    void annotationsDoNotOverruleFields() {
        ClaimSpec moved = PLAIN.withPast(false, false, read("2030-01-01T12:00:00Z a b Takeover"));
        assertThat(ClaimMigration.specOf(
                        moved, Map.of(Names.RESERVED, "true", Names.MOVES, "2030-01-01T12:00:00Z a c Requested")))
                .isEqualTo(moved);
    }
}
