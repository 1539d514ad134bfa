package io.fairlead.operator.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.model.addresses.Family;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BalancerGraceTest {
    private final BalancerGrace grace = new BalancerGrace();

    private static List<Endpoints> on(String... nodes) {
        return List.of(new Endpoints(Family.IPv4, List.of(nodes), List.of()));
    }

    private Map<String, Integer> counted(String... present) {
        return Endpoints.podsByNode(grace.extend("shadow", on(present)), Family.IPv4);
    }

    @Test
    void aNodeCountsUntilItsTimeIsUpWhateverHappensElsewhere() {
        grace.changed("shadow", on("a", "b"), on("b"), 0);
        grace.changed("shadow", on("b"), on("b", "c"), 5_000);
        assertThat(grace.expire(BalancerGrace.GRACE_MS - 1)).isEmpty();
        assertThat(counted("b", "c")).containsOnlyKeys("a", "b", "c");

        assertThat(grace.expire(BalancerGrace.GRACE_MS)).containsExactly("shadow");
        assertThat(counted("b", "c")).containsOnlyKeys("b", "c");
    }

    @Test
    void aBalancerThatIsBackCountsOnce() {
        grace.changed("shadow", on("a"), on(), 0);
        grace.changed("shadow", on(), on("a"), 3_000);

        assertThat(counted("a")).isEqualTo(Map.of("a", 1));
        assertThat(grace.expire(BalancerGrace.GRACE_MS)).isEmpty();
    }
}
