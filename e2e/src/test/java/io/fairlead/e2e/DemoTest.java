package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.demo.Demo;
import io.fairlead.model.addresses.AddressRange;
import org.junit.jupiter.api.Test;

class DemoTest extends LabTest {
    @Test
    void theClientReachesThreePodsThroughAnAddressThatFairleadAssignedAndAnnounced() {
        assertThat(new Demo(lab).run()).hasSize(3);
        assertThat(cluster.addresses("web"))
                .singleElement()
                .matches(AddressRange.parse("198.18.1.1-198.18.1.20")::contains);
    }
}
