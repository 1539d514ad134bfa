package io.fairlead.kube.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlicesTest {
    private static EndpointSlice slice(String yaml) {
        return new KubernetesSerialization().unmarshal(yaml, EndpointSlice.class);
    }

    @Test
    void aNamedPortMayDifferBySliceAndOnlyServingPodsCount() {
        EndpointSlice first = slice("""
                ports: [{name: http, port: 8080}, {name: admin, port: 9000}]
                endpoints:
                  - {addresses: [10.0.0.1], nodeName: n, targetRef: {kind: Pod, name: no-conditions}}
                  - {addresses: [10.0.0.2], conditions: {ready: false, serving: false}}
                  - {addresses: [10.0.0.3], conditions: {ready: false, serving: true, terminating: true}}
                  - {addresses: [10.0.0.4], conditions: {ready: false, serving: false, terminating: true}}
                """);
        EndpointSlice second = slice("""
                ports: [{name: http, port: 8081}]
                endpoints: [{addresses: ["fd00::5"], targetRef: {kind: Pod, name: six}}, {addresses: [db.example.com]}]
                """);
        assertThat(Slices.backends(List.of(first, second, first, slice("addressType: IPv4")), "http"))
                .extracting(backend -> backend.describe() + (backend.terminating() ? ", terminating" : ""))
                .containsExactly(
                        "10.0.0.3 (10.0.0.3:8080), terminating",
                        "no-conditions (10.0.0.1:8080) on node n",
                        "six ([fd00::5]:8081)");
    }
}
