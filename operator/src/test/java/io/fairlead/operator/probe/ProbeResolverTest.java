package io.fairlead.operator.probe;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSliceBuilder;
import io.fairlead.api.v1beta1.ProbeStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProbeResolverTest {
    private static EndpointSlice slice(int pods, boolean ready, String protocol) {
        var slice = new EndpointSliceBuilder()
                .addNewPort()
                .withPort(8080)
                .withProtocol(protocol)
                .endPort();
        for (int i = 0; i < pods; i++) {
            slice.addNewEndpoint()
                    .withAddresses("10.244.0." + i)
                    .withNewConditions()
                    .withReady(ready)
                    .endConditions()
                    .endEndpoint();
        }
        return slice.build();
    }

    @Test
    void onlyServingTcpEndpointsAreTriedEachOnce() {
        ProbeStatus plan = ProbeResolver.plan(
                List.of(
                        slice(1, true, "TCP"),
                        slice(1, true, "TCP"),
                        slice(2, false, "TCP"),
                        slice(3, true, "UDP"),
                        new EndpointSlice()),
                List.of("node1"),
                List.of());

        assertThat(plan.targets()).containsExactly(new ProbeStatus.Target("10.244.0.0", "", "10.244.0.0", 8080));
        assertThat(plan.partial()).isFalse();
        assertThat(plan.unanswered()).containsExactly("node1");
    }

    @Test
    void aLargeServiceIsTriedInPartAndThatIsSaid() {
        ProbeStatus plan = ProbeResolver.plan(List.of(slice(200, true, "TCP")), List.of("node1"), List.of());

        assertThat(plan.targets()).hasSize(ProbeStatus.MAX_TARGETS);
        assertThat(plan.partial()).isTrue();
    }
}
