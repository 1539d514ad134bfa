package io.fairlead.model.claim;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;

class MoveHistoryTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");

    @Test
    void keepsTheLastEightMovesThroughItsText() {
        MoveHistory history = MoveHistory.NONE;
        for (int i = 0; i < 20; i++) {
            history = history.then(new Move(NOON.plusMillis(1001L * i), "a.lan", i == 19 ? null : "b", "Cordoned"));
        }

        assertThat(MoveHistory.parse(history.toText())).isEqualTo(history);
        assertThat(history.moves()).hasSize(8);
        assertThat(history.toText()).startsWith("2030-01-01T12:00:19Z a.lan - Cordoned\n2030-01-01T12:00:18Z a.lan b");
    }

    @Test
    void readsALaterReleasesLinesAndLeavesOutSpoiltOnes() {
        MoveHistory history = MoveHistory.parse("""
                yesterday a b Cordoned
                  2030-01-01T12:00:00Z a b Eclipse with more fields
                2030-01-01T11:00:00Z a
                2030-01-01T10:00:00Z b a Cordoned
                """);

        assertThat(history.moves()).extracting(Move::why).containsExactly("of Eclipse", "b was cordoned");
    }
}
