package io.fairlead.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cli.Sketch;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.Topology;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RebalancePlanTest {
    private static List<String> steps(RebalancePlan plan) {
        List<String> steps = new ArrayList<>();
        for (Optional<RebalancePlan.Step> next = plan.next(); next.isPresent(); next = plan.next()) {
            steps.add(next.get().service().substring(2) + " " + next.get().to());
            plan.done(next.get());
        }
        return steps;
    }

    private static RebalancePlan plan(Sketch sketch, String... pinned) {
        Installation installation = sketch.installation();
        Map<String, ServiceFacts> services = new HashMap<>();
        for (String key : installation.claimsByService().keySet()) {
            String pin = List.of(pinned).contains(key) ? "a" : null;
            services.put(key, new ServiceFacts(key, "u", "1", true, Map.of(), List.of(), pin));
        }
        Topology topology = new Topology(
                installation.speakers(),
                List.copyOf(installation.advertisements().values()),
                Map.of(),
                Map.of());
        return new RebalancePlan(installation, new PlacerFacts(topology, services), null);
    }

    private static Sketch allOnA(String nodes, int services) {
        Sketch sketch = new Sketch(nodes).pool("lan", services, 100);
        IntStream.range(0, services).forEach(i -> sketch.claim("x/s" + i, "a"));
        return sketch;
    }

    @Test
    void anyLoadIsEvenedWithTheFewestMoves() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            int[] held = random.ints(5, 0, 12).sorted().toArray();
            Sketch sketch = new Sketch("n0; n1; n2; n3; n4");
            for (int node = 0; node < held.length; node++) {
                for (int i = 0; i < held[node]; i++) {
                    sketch.claim("x/s" + random.nextLong(), "n" + node);
                }
            }
            // The busiest nodes keep what does not divide.
            int total = IntStream.of(held).sum();
            int fewest = IntStream.range(0, 5)
                    .map(node -> Math.max(0, held[node] - (total + node) / 5))
                    .sum();
            RebalancePlan plan = plan(sketch);

            assertThat(steps(plan)).as(Arrays.toString(held)).hasSize(fewest);
            assertThat(Collections.max(plan.load().values())
                            - Collections.min(plan.load().values()))
                    .isLessThan(2);
        }
    }

    @Test
    void manyServicesOnOneNodeAreSpreadInTheOrderOfTheirNames() {
        String nodes = IntStream.range(10, 29).mapToObj(node -> "; n" + node).collect(Collectors.joining());
        RebalancePlan plan = plan(allOnA("a" + nodes, 240));

        assertThat(steps(plan)).hasSize(228).startsWith("s0 n10", "s1 n11", "s10 n12");
        assertThat(plan.load().values()).containsOnly(12);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"cordoned", "excluded", "silent", "cutOff", "far", "noProxy", "noNetwork", "notReady", "mute"})
    void nothingIsSentToANodeThatIs(String trait) {
        assertThat(steps(plan(allOnA("a; b " + trait + "; c", 4)))).containsExactly("s0 c", "s1 c");
    }

    @Test
    void pinsPreferencesAndEligibilityAreRespected() {
        assertThat(steps(plan(allOnA("a; b", 4), "x/s0", "x/s1", "x/s3"))).containsExactly("s2 b");
        assertThat(
                        steps(
                                plan(
                                        allOnA("a; b; c", 3)
                                                .advertise(
                                                        "nodeSelectors: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [b]}]}]"))))
                .containsExactly("s0 c");
        Sketch preferring = allOnA("a; b", 4).advertise("preferredNodeSelectors: [{weight: 1, preference: {}}]");
        assertThat(steps(plan(preferring))).isEmpty();
    }

    @Test
    void bothAddressesOfAServiceMoveTogetherAndOnlyIfThatHelps() {
        Sketch one = new Sketch("a; b").claim("x/s0", "a").claim("x/s0", "a");
        assertThat(steps(plan(one))).isEmpty();

        RebalancePlan two = plan(one.claim("x/s1", "a").claim("x/s1", "a"));
        assertThat(steps(two)).containsExactly("s0 b");
        assertThat(two.load()).isEqualTo(Map.of("a", 2, "b", 2));
    }

    @Test
    void anotherServiceGoesInPlaceOfOneThatWasRefused() {
        RebalancePlan plan = plan(allOnA("a; b", 2));
        plan.ruleOut(plan.next().orElseThrow());

        assertThat(steps(plan)).containsExactly("s1 b");
    }
}
