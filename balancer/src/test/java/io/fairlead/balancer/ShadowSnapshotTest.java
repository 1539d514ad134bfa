package io.fairlead.balancer;

import static io.fairlead.balancer.TestShadows.ADDRESS;
import static io.fairlead.balancer.TestShadows.LIMITED;
import static io.fairlead.balancer.TestShadows.NAMESPACE;
import static io.fairlead.balancer.TestShadows.shadow;
import static io.fairlead.balancer.TestShadows.slice;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Relays;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShadowSnapshotTest {
    private static ShadowSnapshot snapshot(Service shadow, String... announcers) {
        return new ShadowSnapshot(
                List.of(shadow),
                Map.of("web-shadow", List.of(slice("shop", "web", 9))),
                List.of(
                        slice(NAMESPACE, "web-shadow", 1),
                        slice(NAMESPACE, "web-shadow", 2),
                        slice(NAMESPACE, "web-shadow", 3),
                        slice(NAMESPACE, "other-shadow", 4)),
                Map.of(ADDRESS, List.of(announcers)));
    }

    private static BalancedService servedOn(int node, ShadowSnapshot snapshot) {
        return snapshot.toService(snapshot.shadows().getFirst(), Set.of(InetAddress.ofLiteral("198.51.100." + node)));
    }

    @Test
    void aShadowListensOnItsTargetPortAndLeadsToItsOriginsPods() {
        BalancedService service = servedOn(1, snapshot(shadow("")));
        BalancedPort port = service.ports().getFirst();

        assertThat(service.name()).isEqualTo("shop/web");
        assertThat(service.relays()).isEqualTo(Relays.NONE);
        assertThat(port.listen().getPort()).isEqualTo(20080);
        assertThat(port.advertised()).containsExactly(new InetSocketAddress(InetAddress.ofLiteral(ADDRESS), 80));
        assertThat(port.backends())
                .extracting(Backend::describe)
                .containsExactly("web-9 (198.51.100.9:8080) on node node9");
    }

    @ParameterizedTest
    @CsvSource({"3, ''", "2, 198.51.100.3", "1, 198.51.100.3 198.51.100.2"})
    void underALimitEachBalancerRelaysToTheHolderAndThenTheStandby(int node, String ahead) {
        Relays relays =
                servedOn(node, snapshot(shadow(LIMITED), "node3", "node2")).relays();

        assertThat(relays.ahead().stream().map(InetSocketAddress::getHostString).collect(joining(" ")))
                .isEqualTo(ahead);
        assertThat(relays.trusted())
                .extracting(InetAddress::getHostAddress)
                .containsExactlyInAnyOrder("198.51.100.1", "198.51.100.2", "198.51.100.3");
    }

    @Test
    void eventsGoOnTheOriginAndOnNothingThatIsNoLongerServed() {
        ShadowSnapshot snapshot = snapshot(shadow(""));
        assertThat(snapshot.reference("shop/web").orElseThrow().getMetadata().getUid())
                .isEqualTo("web-uid");
        assertThat(snapshot.reference("shop/gone")).isEmpty();
    }

    @Test
    void aSavedSnapshotServesTheSame(@TempDir Path folder) {
        ShadowSnapshot before = snapshot(shadow(LIMITED), "node3");
        JsonFile<ShadowSnapshot> file = new JsonFile<>(folder.resolve("services.json"), ShadowSnapshot.class);
        file.write(before);

        assertThat(file.read(saved -> servedOn(1, saved))).contains(servedOn(1, before));
    }
}
