package io.fairlead.speaker.dhcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class DhcpRunnerTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.50");
    private static final Mac MAC = Mac.parse("02:00:00:00:00:99");

    @Test
    void aLeaseEndsByTheClockAloneAndIsForgottenOnceRemoved() {
        DhcpLeaseSpec.Owner owner = new DhcpLeaseSpec.Owner("default/web", "home", null, null);
        DhcpLeaseSpec spec = new DhcpLeaseSpec(owner, MAC.toString(), null, null, null, "a", List.of(), null, false);
        Reply ack = new Reply(Reply.Kind.ACK, 1, MAC, MAC, ADDRESS.plus(1), ADDRESS, 60, 0, 0);
        DhcpLeaseStatus.Grant grant =
                Grant.of(ack, ADDRESS, System.currentTimeMillis() - 58_000).status();
        DhcpLeaseStatus bound =
                new DhcpLeaseStatus("a", "eth0", DhcpLeaseStatus.State.Bound, grant, null, null, null, List.of(), null);
        List<Map<Ip, Boolean>> heard = new CopyOnWriteArrayList<>();

        try (DhcpRunner runner = new DhcpRunner("b", List::of, news -> heard.add(news.holds()))) {
            runner.set("web", spec, bound);
            assertThat(heard).isNotEmpty();
            await().until(() -> heard.getLast().equals(Map.of(ADDRESS, false)));
            runner.remove("web");
            await().until(() -> heard.getLast().isEmpty());
        }
    }
}
