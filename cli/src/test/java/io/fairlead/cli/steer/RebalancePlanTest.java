package io.fairlead.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cli.Sketch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RebalancePlanTest {
    private static List<String> steps(RebalancePlan plan) {
        List<String> steps = new ArrayList<>();
        for (Optional<RebalancePlan.Step> next = plan.next(); next.isPresent(); next = plan.next()) {
            steps.add(next.get().service() + " " + next.get().to());
            plan.done(next.get());
        }
        return steps;
    }

    private static Sketch allOnA(String nodes, int services, String... standbys) {
        Sketch sketch = new Sketch(nodes).pool("lan", services, 100);
        IntStream.range(0, services).forEach(i -> sketch.claim("s" + i, "a", standbys));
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
                    sketch.claim("s" + random.nextLong(), "n" + node, "x", "y", "z");
                }
            }
            // The busiest nodes keep what does not divide.
            int total = IntStream.of(held).sum();
            int fewest = IntStream.range(0, 5)
                    .map(node -> Math.max(0, held[node] - (total + node) / 5))
                    .sum();
            RebalancePlan plan = new RebalancePlan(sketch.installation(), Set.of());

            assertThat(steps(plan)).as(Arrays.toString(held)).hasSize(fewest);
            assertThat(Collections.max(plan.load().values())
                            - Collections.min(plan.load().values()))
                    .isLessThan(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cordoned", "excluded", "silent", "noProxy", "noNetwork", "notReady", "mute"})
    void nothingIsSentToANodeThatIs(String trait) {
        assertThat(steps(new RebalancePlan(allOnA("a; b " + trait + "; c", 4, "b", "c").installation(), Set.of())))
                .containsExactly("s0 c", "s1 c");
    }

    @Test
    void pinsPreferencesAndEligibilityAreRespected() {
        assertThat(steps(new RebalancePlan(allOnA("a; b", 4, "b").installation(), Set.of("s0", "s1", "s3"))))
                .containsExactly("s2 b");
        assertThat(steps(new RebalancePlan(allOnA("a; b; c", 3, "c").installation(), Set.of())))
                .containsExactly("s0 c");
        Sketch preferring = allOnA("a; b", 4, "b").advertise("preferredNodeSelectors: [{weight: 1, preference: {}}]");
        assertThat(steps(new RebalancePlan(preferring.installation(), Set.of()))).isEmpty();
    }

    @Test
    void bothAddressesOfAServiceMoveTogetherAndOnlyIfThatHelps() {
        Sketch one = new Sketch("a; b").claim("s0", "a", "b").claim("s0", "a", "b");
        assertThat(steps(new RebalancePlan(one.installation(), Set.of()))).isEmpty();

        RebalancePlan two = new RebalancePlan(one.claim("s1", "a", "b").claim("s1", "a", "b").installation(), Set.of());
        assertThat(steps(two)).containsExactly("s0 b");
        assertThat(two.load()).isEqualTo(Map.of("a", 2, "b", 2));
    }

    @Test
    void anotherServiceGoesInPlaceOfOneThatWasRefused() {
        RebalancePlan plan = new RebalancePlan(allOnA("a; b", 2, "b").installation(), Set.of());
        plan.refused(plan.next().orElseThrow());

        assertThat(steps(plan)).containsExactly("s1 b");
    }
}
