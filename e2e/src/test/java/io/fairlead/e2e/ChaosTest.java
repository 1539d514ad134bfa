package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.chaos.Chaos;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ChaosTest extends LabTest {
    @Test
    void aMinuteOfFaultsBreaksNoPromise() {
        assertThat(new Chaos(lab, 1, System.out::println).run(Duration.ofMinutes(1)))
                .isEmpty();
        // Its watches may still be getting over a cut.
        lab.startProxies("iptables");
    }
}
