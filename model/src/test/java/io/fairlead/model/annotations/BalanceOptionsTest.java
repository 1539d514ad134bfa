package io.fairlead.model.annotations;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BalanceOptionsTest {
    @ParameterizedTest
    @CsvSource({
        "balance, ' Round-Robin ', balance, round-robin",
        "balance, Least Connections, balance, least-connections",
        "max-concurrency, ' 02', max-concurrency, 2",
        "max-concurrency, 1, balance, least-connections",
        "proxy-protocol, V2, proxy-protocol, v2"
    })
    void readsValuesAsPeopleTypeThem(String key, String typed, String cleanKey, String clean) {
        var reading = BalanceOptions.read(Map.of("fairlead.io/" + key, typed));
        assertThat(reading.wanted()).isTrue();
        assertThat(reading.problems()).isEmpty();
        assertThat(reading.options().toAnnotations()).containsEntry("fairlead.io/" + cleanKey, clean);
        assertThat(BalanceOptions.read(reading.options().toAnnotations())).isEqualTo(reading);
    }

    @ParameterizedTest
    @CsvSource({"30, PT30S", "2 M, PT2M", "250ms, PT0.25S", "1h, PT1H"})
    void readsTimes(String typed, Duration expected) {
        var reading =
                BalanceOptions.read(Map.of(BalanceOptions.MAX_CONCURRENCY, "1", BalanceOptions.QUEUE_TIMEOUT, typed));
        assertThat(reading.options().queueTimeout()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "balance, fastest",
        "balance, ''",
        "max-concurrency, 0",
        "max-concurrency, -1",
        "max-concurrency, 1.5",
        "max-concurrency, 99999999999",
        "queue-timeout, 2h",
        "queue-timeout, 0",
        "proxy-protocol, true"
    })
    void aBadValueIsNamedAndAsksForNothing(String key, String typed) {
        var reading = BalanceOptions.read(Map.of("fairlead.io/" + key, typed));
        assertThat(reading.wanted()).isFalse();
        assertThat(reading.problems())
                .singleElement()
                .asString()
                .startsWith("fairlead.io/" + key + " is \"" + typed + "\", which is ignored; use ");
    }

    @Test
    void aBadValueLeavesTheGoodOnesInForce() {
        var reading = BalanceOptions.read(Map.of(BalanceOptions.BALANCE, "a\nb", BalanceOptions.MAX_CONCURRENCY, "3"));
        assertThat(reading.options().maxConcurrency()).isEqualTo(3);
        assertThat(reading.problems()).singleElement().asString().contains("\"a b\"");
    }
}
