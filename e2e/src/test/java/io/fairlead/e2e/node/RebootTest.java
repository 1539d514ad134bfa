package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

@Order(6)
class RebootTest extends InstalledTest {
    @Test
    void afterARebootTheSameAddressesAnswerAndNewOnesAreGiven() {
        createPool();
        create(service("web"));
        awaitServed("web");
        List<Ip> addresses = cluster.addresses("web");
        eventually()
                .alias("the balancer to be parked")
                .until(() -> pods("balancer").isEmpty());
        Map<String, Integer> onceMore = pods(null).stream().collect(toMap(NodeTest::name, pod -> restarts(pod) + 1));

        guest.reboot();
        forgetNeighbours();
        awaitServed("web");
        assertThat(cluster.addresses("web")).isEqualTo(addresses);
        create(service("later"));
        awaitServed("later");

        Stream.of("operator", "speaker").forEach(NodeTest::awaitPod);
        assertThat(pods(null).stream().collect(toMap(NodeTest::name, NodeTest::restarts)))
                .isEqualTo(onceMore);
        acceptRestarts();
    }
}
