package io.fairlead.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostNetworkTest {
    @Tag("linux")
    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void aSessionCountsUntilItsProcessClosesIt(String loopback) throws IOException {
        Ip address = Ip.parse(loopback);
        try (ServerSocket router = new ServerSocket(0, 1, address.toInetAddress())) {
            int port = router.getLocalPort();
            assertThat(HostNetwork.sourceFor(new InetSocketAddress(address.toInetAddress(), port)))
                    .contains(address);
            try (Socket _ = new Socket(address.toInetAddress(), port)) {
                assertThat(HostNetwork.hasSession(address, address, port)).isTrue();
                assertThat(HostNetwork.hasSession(address.plus(1), address, port))
                        .as("from another address of the node")
                        .isFalse();
            }
            assertThat(HostNetwork.hasSession(address, address, port)).isFalse();
        }
    }

    @Test
    void aNextHopIsAnAddressThatLasts() {
        Subnet temporary = new Subnet(Ip.parse("2001:db8::1"), 64);
        Subnet deprecated = new Subnet(Ip.parse("2001:db8::2"), 64);
        Subnet floating = new Subnet(Ip.parse("2001:db8::3"), 128);
        Subnet learned = new Subnet(Ip.parse("2001:db8::4"), 64);
        Subnet fixed = new Subnet(Ip.parse("fd00::5"), 64);
        Subnet linkLocal = new Subnet(Ip.parse("fe80::6"), 64);
        Map<Ip, Integer> flags = Map.of(
                temporary.address(), 0x01, deprecated.address(), 0x20, floating.address(), 0x80, fixed.address(), 0x80);
        assertThat(HostNetwork.lastingFirst(List.of(temporary, deprecated, floating, learned, fixed), flags))
                .isEqualTo(
                        Stream.of(fixed, learned, floating).map(Subnet::address).toList());
        assertThat(HostNetwork.lastingFirst(List.of(deprecated, linkLocal), flags))
                .containsExactly(deprecated.address(), linkLocal.address());
    }
}
