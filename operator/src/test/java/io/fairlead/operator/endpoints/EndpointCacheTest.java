package io.fairlead.operator.endpoints;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Backends.Way;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.model.addresses.Family;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EndpointCacheTest {
    private static final String WEB = "shop/web";
    private static final String SHADOW = "own/shadow-web";

    private final EndpointCache cache = new EndpointCache();

    private static Set<String> entryNodes(Map<String, Backends> all) {
        return Endpoints.nodes(all.get(WEB).endpoints(), Family.IPv4);
    }

    @Test
    void whatADecisionHoldsDoesNotChangeUnderIt() {
        cache.changed(TestSlices.of(WEB, "a"), 1);
        Map<String, Backends> held = cache.backends();
        cache.changed(TestSlices.of(WEB, "b"), 2);

        assertThat(entryNodes(held)).containsOnly("a");
        assertThat(entryNodes(cache.backends())).containsOnly("b");
        cache.deleted(TestSlices.of(WEB), 3);
        assertThat(cache.backends()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"DIRECT, pod, 1, false", "BALANCED, balancer, 2, true", "REFUSED, pod, 1, false"})
    void onlyAShadowThatCarriesTheTrafficStandsInForThePods(Way way, String node, long changedMs, boolean takesIpv6) {
        cache.changed(TestSlices.of(WEB, "pod"), 1);
        cache.changed(TestSlices.of(SHADOW, "balancer"), 2);
        cache.shadowChanged(WEB, SHADOW, way);

        Backends web = cache.backends().get(WEB);
        assertThat(web.way()).isEqualTo(way);
        assertThat(entryNodes(cache.backends())).containsOnly(node);
        assertThat(web.changedMs()).isEqualTo(changedMs);
        assertThat(web.families().contains(Family.IPv6)).isEqualTo(takesIpv6);
        cache.shadowDeleted(WEB, SHADOW);
        assertThat(entryNodes(cache.backends())).containsOnly("pod");
    }

    @Test
    void aBalancerThatHasGoneCountsUntilItCouldHaveRestarted() {
        cache.shadowChanged(WEB, SHADOW, Way.BALANCED);
        cache.changed(TestSlices.of(SHADOW, "a", "b"), 0);
        cache.changed(TestSlices.of(SHADOW, "b"), 0);
        assertThat(entryNodes(cache.backends())).containsOnly("a", "b");

        assertThat(cache.endGrace(BalancerGrace.GRACE_MS)).containsExactly(SHADOW);
        assertThat(entryNodes(cache.backends())).containsOnly("b");
    }

    @Test
    void whatWasThereAtTheStartIsNoChange() {
        cache.changed(TestSlices.of(WEB, "a"), 7);
        cache.forgetTimes();
        assertThat(cache.backends().get(WEB).changedMs()).isEqualTo(Long.MIN_VALUE);
    }
}
