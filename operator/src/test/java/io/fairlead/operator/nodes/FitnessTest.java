package io.fairlead.operator.nodes;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.cluster.facts.Fitness;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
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
        assertThat(Fitness.of(NodeReport.NONE.with(proxy), othersAnswer, false, false, null)
                        .flaw())
                .isEqualTo(flaw);
    }

    @Test
    void timeInWhichTheOperatorHeardNothingCountsAgainstNobody() {
        AtomicLong realMs = new AtomicLong();
        ListeningClock clock = new ListeningClock(realMs::get);
        for (long heardMs : List.of(2_000L, 4_000L)) {
            realMs.set(heardMs);
            clock.heard();
        }

        realMs.set(5_000);
        assertThat(clock.nowMs()).isEqualTo(5_000);
        realMs.set(60_000);
        assertThat(clock.nowMs()).isEqualTo(7_000);
        clock.heard();
        realMs.set(61_000);
        assertThat(clock.nowMs()).isEqualTo(8_000);
    }
}
