package io.fairlead.operator.shadow;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Finding;
import io.fairlead.model.annotations.BalanceOptions;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficPathTest {
    private static final BalanceOptions.Reading READING =
            BalanceOptions.read(Map.of(BalanceOptions.BALANCE, "round-robin"));

    @ParameterizedTest(name = "switched {0}, {1} s old, balancer on {2}, confirms {3}: {4}")
    @CsvSource({
        "false, 0, holder, true, Balanced, true, ",
        "false, 5, holder, false, BalancerStarting, false, PT1M55S",
        "false, 5, holder, , BalancerStarting, false, PT1M55S",
        "false, 120, holder, false, BalancerUnavailable, false, ",
        "false, 5, , , BalancerStarting, false, PT1M55S",
        "false, 5, other, true, BalancerStarting, false, PT1M55S",
        "false, 120, other, true, Balanced, true, ",
        "false, 120, , , BalancerUnavailable, false, ",
        "true, 0, other, true, Balanced, true, ",
        "true, 0, holder, , , true, PT10S",
        "true, 4, holder, false, , true, PT6S",
        "true, 10, holder, false, BalancerUnconfirmed, true, ",
        "true, 5, , , BalancerUnavailable, false, "
    })
    void trafficSwitchesOnlyToABalancerThatHasConfirmed(
            boolean switched, int age, String node, Boolean confirms, String reason, boolean through, Duration review) {
        TrafficPath path = TrafficPath.of(
                new TrafficPath.Facts(
                        READING,
                        false,
                        switched,
                        Duration.ofSeconds(age),
                        Set.of("holder"),
                        node == null ? Set.of() : Set.of(node),
                        confirms == null ? Map.of() : Map.of(node, confirms)),
                Duration.ofSeconds(age),
                Duration.ofSeconds(age));

        assertThat(path.finding() == null ? null : path.finding().reason()).isEqualTo(reason);
        assertThat(path.throughBalancer()).isEqualTo(through);
        assertThat(path.reviewIn()).isEqualTo(review);
    }

    @Test
    void aBadValueBesideAGoodOneIsAWarning() {
        var reading = BalanceOptions.read(
                Map.of(BalanceOptions.BALANCE, "round-robin", BalanceOptions.MAX_CONCURRENCY, "one"));
        TrafficPath path = TrafficPath.of(
                new TrafficPath.Facts(reading, false, true, Duration.ZERO, Set.of(), Set.of("node"), Map.of()),
                Duration.ZERO,
                Duration.ZERO);
        assertThat(path.throughBalancer()).isTrue();
        assertThat(path.finding())
                .matches(Finding::warning)
                .extracting(Finding::message)
                .asString()
                .contains("\"one\", which is ignored");
    }

    @Test
    void noListenPortIsGivenTwice() {
        Set<Integer> taken = IntStream.range(20_000, 30_000)
                .filter(port -> port != 20_007)
                .boxed()
                .collect(Collectors.toSet());
        assertThat(ShadowSpec.freePort("any", taken)).hasValue(20_007);
        taken.add(20_007);
        assertThat(ShadowSpec.freePort("any", taken)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3, false, PT7S", "10, true, "})
    void whenBalancersReturnTheHoldersOwnIsAwaitedForAMoment(int readyFor, boolean through, Duration review) {
        TrafficPath path = TrafficPath.of(
                new TrafficPath.Facts(
                        READING,
                        true,
                        false,
                        Duration.ofHours(1),
                        Set.of("holder"),
                        Set.of("other"),
                        Map.of("other", true)),
                Duration.ZERO,
                Duration.ofSeconds(readyFor));

        assertThat(path.throughBalancer()).isEqualTo(through);
        assertThat(path.reviewIn()).isEqualTo(review);
        assertThat(path.finding().warning()).isEqualTo(!through);
    }
}
