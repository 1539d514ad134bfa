package io.fairlead.kube.readers;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fairlead.model.addresses.Subnet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceSpecsTest {
    @ParameterizedTest
    @CsvSource({
        "010.0.0.0/8, 10.0.0.0/8",
        "' 192.168.001.000/024 ', 192.168.1.0/24",
        "100.0.0.0/8, 100.0.0.0/8",
        "0.0.0.0/0, 0.0.0.0/0",
        "::ffff:10.0.0.0/104, 10.0.0.0/8",
        "2001:0DB8:a00b:0000::/64, 2001:db8:a00b::/64"
    })
    void aSourceRangeThatTheApiServerAdmitsMeansWhatItDoesToKubeProxy(String typed, String meant) {
        Service service = new ServiceBuilder()
                .withNewMetadata()
                .endMetadata()
                .withNewSpec()
                .withLoadBalancerSourceRanges(typed)
                .endSpec()
                .build();

        assertThat(ServiceSpecs.policy(service).sourceRanges()).containsExactly(Subnet.parse(meant));
    }
}
