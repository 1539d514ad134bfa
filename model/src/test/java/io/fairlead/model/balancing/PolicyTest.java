package io.fairlead.model.balancing;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.annotations.BalanceOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    @ParameterizedTest
    @CsvSource({
        "10.0.0.0/8, 10.1.2.3, true",
        "10.0.0.0/8, 11.0.0.0, false",
        "10.0.0.0/8, 2001:db8::1, true",
        "2001:db8::/32, 2001:db9::1, false",
        "10.0.0.0/8, ::ffff:11.0.0.1, false"
    })
    void rangesRestrictTheirOwnFamily(String range, String client, boolean admitted) {
        Policy policy = new Policy(BalanceOptions.DEFAULT, List.of(Subnet.parse(range)), Duration.ZERO);
        assertThat(policy.admits(InetAddress.ofLiteral(client))).isEqualTo(admitted);
    }

    @ParameterizedTest
    @CsvSource({
        "TCP, , TCP",
        ", http, HTTP",
        "TCP, ' gRPC ', HTTP",
        "TCP, kubernetes.io/h2c, HTTP",
        "TCP, https, TCP",
        "TCP, kubernetes.io/wss, TCP",
        "UDP, http, UDP",
        "SCTP, , "
    })
    void onlyClearTextHttpIsBalancedPerRequest(String protocol, String appProtocol, Protocol expected) {
        assertThat(Protocol.of(protocol, appProtocol)).isEqualTo(Optional.ofNullable(expected));
    }
}
