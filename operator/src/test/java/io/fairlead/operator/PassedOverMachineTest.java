package io.fairlead.operator;

import static io.fairlead.operator.MockOperator.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.PoolSpec;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PassedOverMachineTest {
    private static final String PRINTER = "192.0.2.8";

    private final MockOperator operator = new MockOperator();

    @AfterEach
    void stop() {
        operator.close();
    }

    private void createService(String name, Map<String, String> annotations) {
        operator.client
                .resource(new ServiceBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName(name)
                        .withAnnotations(annotations)
                        .endMetadata()
                        .withNewSpec()
                        .withType("LoadBalancer")
                        .withAllocateLoadBalancerNodePorts(false)
                        .endSpec()
                        .build())
                .create();
    }

    private AddressClaim claim(String address) {
        return operator.client.resources(AddressClaim.class).withName(address).get();
    }

    private void report(String address, String found) {
        Placement placed = eventually()
                .ignoreExceptions()
                .until(() -> claim(address).getSpec().placement(), each -> each.reporter() != null);
        operator.setStatus(
                AddressClaim.class,
                address,
                "{node: a, interfaceName: eth0, term: %d, %s}".formatted(placed.term(), found));
    }

    @Test
    void noAggregateCoversItAfterTheOperatorHasRestarted() {
        operator.addNode("a", "192.0.2.201");
        operator.create(new IPAddressPool(), "lan", PoolSpec.class, "{addresses: [192.0.2.8/29]}");
        createService("first", Map.of());
        report(PRINTER, "state: Blocked, conflictMac: '02:aa:00:00:00:01'");
        report("192.0.2.15", "state: Announced");
        var pool = operator.client.resources(IPAddressPool.class).withName("lan");
        eventually().ignoreExceptions().untilAsserted(() -> {
            assertThat(pool.get().getStatus().onOtherMachines()).containsExactly(PRINTER);
            assertThat(claim(PRINTER)).isNull();
        });

        operator.create(new BGPAdvertisement(), "ad", BgpAdvertisementSpec.class, "{aggregationLength: 29}");
        operator.restart();
        createService("second", Map.of(Names.ADDRESSES, "192.0.2.10"));

        ClaimRoutes routes = eventually()
                .ignoreExceptions()
                .until(() -> claim("192.0.2.10").getSpec().bgp(), Objects::nonNull);
        assertThat(routes.routes()).extracting(ClaimRoutes.Route::prefixLength).containsExactly(31);
    }
}
