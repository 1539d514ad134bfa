package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.nodes.Fitness;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FitnessTest {
    @ParameterizedTest
    @CsvSource({
        "Absent, false, ",
        "Absent, true, PROXY_SILENT",
        "Silent, false, PROXY_SILENT",
        "Unhealthy, false, PROXY_UNHEALTHY",
        "Wavering, true, ",
        "Unchecked, true, "
    })
    void aSilentPortCountsOnlyIfItOnceAnsweredOrOthersDo(
            NodeReport.ServiceProxy proxy, boolean othersAnswer, Fitness.Flaw flaw) {
        assertThat(Fitness.of(new NodeReport(proxy, Set.of()), othersAnswer, false, null)
                        .flaw())
                .isEqualTo(flaw);
    }

    @Test
    void timeInWhichTheOperatorHeardNothingCountsAgainstNobody() {
        ListeningClock clock = new ListeningClock(0);
        clock.heard(2_000);
        clock.heard(4_000);

        assertThat(clock.at(5_000)).isEqualTo(5_000);
        assertThat(clock.at(60_000)).isEqualTo(7_000);
        clock.heard(61_000);
        assertThat(clock.at(62_000)).isEqualTo(8_000);
    }
}
