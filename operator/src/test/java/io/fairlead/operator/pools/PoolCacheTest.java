package io.fairlead.operator.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.PoolStatus;
import io.fairlead.api.v1beta1.StatusCondition;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PoolCacheTest {
    private static IPAddressPool pool(String name, Reason reason) {
        List<String> ranges = List.of("192.0.2.10-192.0.2.19");
        IPAddressPool pool = new IPAddressPool();
        pool.getMetadata().setName(name);
        pool.setSpec(PoolSpec.of(ranges));
        var ready = StatusCondition.of(Finding.of("Ready", reason, ""), List.of(), Instant.EPOCH);
        pool.setStatus(
                new PoolStatus(ranges, 0, 0, 0, 0, 0, 0, List.of(ready), null, List.of(), List.of(), null, null, null));
        return pool;
    }

    @ParameterizedTest
    @EnumSource(names = {"PoolReady", "Uninstalled"})
    void ofTwoThatOverlapTheOneThatWasInUseStaysInUse(Reason reason) {
        PoolCache cache = new PoolCache();
        cache.changed(pool("a", Reason.Overlap));
        cache.changed(pool("b", reason));

        assertThat(cache.pools().usable().map(Pool::name)).containsExactly("b");
    }
}
