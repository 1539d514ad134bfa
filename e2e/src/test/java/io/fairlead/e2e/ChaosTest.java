package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.chaos.Chaos;
import io.fairlead.e2e.chaos.HarmlessEvent;
import io.fairlead.e2e.chaos.HarmlessRun;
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

    @Test
    void aMinuteOfHarmlessEventsBreaksNoConnectionAndMovesNoAddress() {
        HarmlessRun.Result result = new HarmlessRun(lab, 1, System.out::println).run(Duration.ofMinutes(1));

        assertThat(result.harm()).isEmpty();
        assertThat(result.events())
                .contains(
                        HarmlessEvent.STALL_THAT_DROPS,
                        HarmlessEvent.STALL_THAT_QUEUES,
                        HarmlessEvent.SATURATED_LINK,
                        HarmlessEvent.OPERATOR_RESTART,
                        HarmlessEvent.SPEAKER_RESTART,
                        HarmlessEvent.BALANCER_REPLACED,
                        HarmlessEvent.ROUTER_RESTART,
                        HarmlessEvent.DHCP_SERVER_AWAY,
                        HarmlessEvent.BFD_EDIT,
                        HarmlessEvent.HOLD_TIME_EDIT,
                        HarmlessEvent.CONNECT_TIME_EDIT,
                        HarmlessEvent.SECOND_PEER);
    }
}
