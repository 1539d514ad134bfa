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

class SpreadTest {
    private static List<String> steps(Spread spread) {
        List<String> steps = new ArrayList<>();
        for (Optional<Spread.Step> next = spread.next(); next.isPresent(); next = spread.next()) {
            steps.add(next.get().service() + " " + next.get().to());
            spread.done(next.get());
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
            Spread spread = new Spread(sketch.setup(), Set.of());

            assertThat(steps(spread)).as(Arrays.toString(held)).hasSize(fewest);
            assertThat(Collections.max(spread.load().values())
                            - Collections.min(spread.load().values()))
                    .isLessThan(2);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"cordoned", "excluded", "silent", "noProxy", "noNetwork", "notReady", "mute"})
    void nothingIsSentToANodeThatIs(String trait) {
        assertThat(steps(new Spread(allOnA("a; b " + trait + "; c", 4, "b", "c").setup(), Set.of())))
                .containsExactly("s0 c", "s1 c");
    }

    @Test
    void pinsPreferencesAndEligibilityAreRespected() {
        assertThat(steps(new Spread(allOnA("a; b", 4, "b").setup(), Set.of("s0", "s1", "s3"))))
                .containsExactly("s2 b");
        assertThat(steps(new Spread(allOnA("a; b; c", 3, "c").setup(), Set.of())))
                .containsExactly("s0 c");
        Sketch preferring = allOnA("a; b", 4, "b").advertise("preferredNodeSelectors: [{weight: 1, preference: {}}]");
        assertThat(steps(new Spread(preferring.setup(), Set.of()))).isEmpty();
    }

    @Test
    void bothAddressesOfAServiceMoveTogetherAndOnlyIfThatHelps() {
        Sketch one = new Sketch("a; b").claim("s0", "a", "b").claim("s0", "a", "b");
        assertThat(steps(new Spread(one.setup(), Set.of()))).isEmpty();

        Spread two = new Spread(one.claim("s1", "a", "b").claim("s1", "a", "b").setup(), Set.of());
        assertThat(steps(two)).containsExactly("s0 b");
        assertThat(two.load()).isEqualTo(Map.of("a", 2, "b", 2));
    }

    @Test
    void anotherServiceGoesInPlaceOfOneThatWasRefused() {
        Spread spread = new Spread(allOnA("a; b", 2, "b").setup(), Set.of());
        spread.refused(spread.next().orElseThrow());

        assertThat(steps(spread)).containsExactly("s1 b");
    }
}
