package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.chaos.Chaos;
import io.fairlead.e2e.chaos.HarmlessEvent;
import io.fairlead.e2e.chaos.HarmlessRun;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** These stories keep the real timers. */
@Order(LabTest.WITH_REAL_TIMERS)
class ChaosTest extends LabTest {
    @Override
    protected Timers timers() {
        return Timers.IN_USE;
    }

    @Test
    void aMinuteOfFaultsBreaksNoPromise() {
        assertThat(new Chaos(lab, 1, System.out::println).run(Duration.ofMinutes(1)))
                .isEmpty();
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
