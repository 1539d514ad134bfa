package io.fairlead.operator.allocation;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanningBesideTheWatchesTest {
    @ParameterizedTest
    @CsvSource({"192.0.2.1, 192.0.2.2", "192.0.2.9, 192.0.2.1"})
    void aWatchDoesNotWaitForAPlanAndThePlanHeedsWhatItBrought(String nodeAddress, String granted) {
        FakeApi api = new FakeApi();
        Ledger ledger = new Ledger();
        Runnable watch = () -> ledger.observeNodeAddresses(Map.of(Ip.parse(nodeAddress), "n1"));
        AtomicBoolean delivered = new AtomicBoolean();
        // A plan asks this once it has chosen an address.
        Map<String, Map<String, String>> namespaces = new HashMap<>() {
            @Override
            public boolean containsKey(Object namespace) {
                if (!delivered.getAndSet(true)) {
                    assertThat(CompletableFuture.runAsync(watch)).succeedsWithin(Duration.ofSeconds(30));
                }
                return true;
            }
        };
        Pools pools = Pools.of(List.of(Pool.parse("p", Map.of(), PoolSpec.of(List.of("192.0.2.1-192.0.2.9")))));

        new Allocator(new ClaimWriter(ledger, api), new Conflicts())
                .ensure(
                        api.create("web", _ -> {}).applicant(),
                        new ClusterView(pools, true, namespaces, false, Set.of(), TestFacts.NO_NODES));

        assertThat(delivered).isTrue();
        assertThat(api.claims).containsOnlyKeys(Ip.parse(granted));
    }
}
