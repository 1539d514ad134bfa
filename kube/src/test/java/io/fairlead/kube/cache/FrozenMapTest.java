package io.fairlead.kube.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FrozenMapTest {
    @Test
    void everyCopyStaysAsItWasMade() {
        Random random = new Random(1);
        Map<Integer, Integer> model = new HashMap<>();
        FrozenMap<Integer, Integer> map = new FrozenMap<>();
        List<Map<Integer, Integer>> copies = new ArrayList<>();
        List<Map<Integer, Integer>> expected = new ArrayList<>();
        for (int step = 0; step < 3_000; step++) {
            int key = random.nextInt(-400, 400);
            Integer value = random.nextInt(3) == 0 ? null : step;
            model.compute(key, (_, _) -> value);
            map = map.with(key, value);
            assertThat(map.get(key)).isEqualTo(value);
            if (step % 100 == 0) {
                copies.add(map);
                expected.add(Map.copyOf(model));
            }
        }
        assertThat(copies).isEqualTo(expected);
    }
}
