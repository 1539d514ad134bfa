package io.fairlead.model.claim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnnouncersTest {
    @ParameterizedTest
    @CsvSource({"b, 1, a b c, 2", "b, 2, a b c, 2", "c, 3, c b, 3", "a, 3, a b c, 3"})
    void onlyAHigherTermChangesTheHolder(String node, int reportedTerm, String order, int term) {
        Announcers after = new Announcers("a", List.of("b", "c"), 2).afterReport(node, reportedTerm);

        assertThat(after.inOrder()).containsExactly(order.split(" "));
        assertThat(after.term()).isEqualTo(term);
    }
}
