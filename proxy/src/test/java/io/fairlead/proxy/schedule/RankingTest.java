package io.fairlead.proxy.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.balancing.Backend;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankingTest {
    private static Backend balancer(String pod, String node, String ip, boolean terminating) {
        return new Backend(pod, node, new InetSocketAddress(ip, 1), terminating);
    }

    @ParameterizedTest
    @CsvSource({
        "10.0.0.2, ''",
        "10.0.0.3, 10.0.0.2",
        "10.0.0.1, 10.0.0.2 10.0.0.3",
        "10.0.0.9, 10.0.0.2 10.0.0.3 10.0.0.1"
    })
    void theHolderLeadsThenItsStandbysAndATerminatingBalancerComesLast(String self, String expected) {
        List<Backend> balancers = List.of(
                balancer("a", "other", "10.0.0.1", false),
                balancer("a-old", "holder", "10.0.0.9", true),
                balancer("b", "standby", "10.0.0.3", false),
                balancer("c", "holder", "fd00::2", false),
                balancer("c", "holder", "10.0.0.2", false));
        assertThat(Ranking.ahead(balancers, List.of("holder", "standby"), Set.of(InetAddress.ofLiteral(self))).stream()
                        .map(InetSocketAddress::getHostString)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }
}
