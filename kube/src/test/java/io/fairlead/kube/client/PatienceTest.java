package io.fairlead.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatienceTest {
    @ParameterizedTest
    @CsvSource({"0, 10", "1, 10", "3, 10", "8, 24", "30, 90", "600, 120"})
    void onlyASlowMachineWaitsLongerAndNeverWithoutEnd(int startSeconds, int patienceSeconds) {
        assertThat(Clusters.patienceAfterStartCosting(Duration.ofSeconds(startSeconds)))
                .hasSeconds(patienceSeconds);
    }
}
