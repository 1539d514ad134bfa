package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.UDP;
import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Relays;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UdpTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Datagrams udp = new Datagrams(rig);

    @AfterEach
    void endTheFlows() throws InterruptedException {
        assertThat(rig.balancer().drain(Duration.ofSeconds(20))).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1", "::1"})
    void flowsTakeTurnsAndEachKeepsItsPod(String ip) throws Exception {
        BalancedPort port =
                new BalancedPort("p", UDP, new InetSocketAddress(ip, 0), List.of(udp.pod("a", ip), udp.pod("b", ip)));
        rig.balancer().apply(List.of(new BalancedService("s", policy(), List.of(port))));
        var address = rig.report().listening().get("p");
        var first = udp.client(address, ip);
        var second = udp.client(address, ip);
        String large = "x".repeat(9_000);
        assertThat(List.of(first.ask("1"), second.ask("2"), second.ask("3"), first.ask(large)))
                .containsExactly("a 1", "b 2", "b 3", "a " + large);
        assertThat(rig.report().traffic().bytesFromClients()).isEqualTo(9_003);
        assertThat(rig.report().traffic().bytesToClients()).isEqualTo(9_011);
    }

    @Test
    void aDatagramThatAClosedPortRefusedGoesToAnotherPod() throws Exception {
        // Connected elsewhere, so the port is taken and yet refuses.
        DatagramSocket closed = rig.closing(new DatagramSocket(0, Rig.LOOPBACK));
        closed.connect(closed.getLocalSocketAddress());
        var address =
                rig.serve(UDP, new Backend("a", "n", (InetSocketAddress) closed.getLocalSocketAddress()), udp.pod("b"));
        assertThat(udp.client(address).ask("once")).isEqualTo("b once");
        assertThat(rig.events.getFirst()).startsWith("a on n is unreachable");
    }

    @Test
    void aFlowMovesWhenItsPodIsRemoved() throws Exception {
        var client = udp.client(rig.serve(UDP, udp.pod("old")));
        assertThat(client.ask("1")).isEqualTo("old 1");
        rig.serve(UDP, udp.pod("new"));
        assertThat(client.ask("2")).isEqualTo("new 2");
    }

    @Test
    void aConversationOutlastsTheSilenceThatEndsASingleQuestion() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofSeconds(1));
        var address = rig.serve(UDP, udp.pod("a"));
        var talker = udp.client(address);
        for (int i = 0; i < 3; i++) {
            talker.ask("hello");
        }
        udp.client(address).ask("once");
        Rig.eventually(() -> assertThat(rig.report().open()).isLessThan(2));
        assertThat(talker.ask("4")).isEqualTo("a 4");
        assertThat(rig.report().pods().getFirst().served()).isEqualTo(2);
    }

    @Test
    void underALimitAFlowWaitsUntilAnotherHasGoneIdle() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofSeconds(2));
        var address = rig.serve(UDP, policy("max-concurrency", "1"), udp.pod("a"));
        assertThat(udp.client(address).ask("1")).isEqualTo("a 1");
        var second = udp.client(address);
        second.send("2");
        rig.awaitQueued(1);
        assertThat(second.receive()).isEqualTo("a 2");
    }

    /** All balancers listen on one port, so each has an address of its own. */
    private static InetSocketAddress serve(Balancer balancer, InetSocketAddress listen, Relays relays, Backend pod) {
        var policy = new Policy(
                policy("max-concurrency", "1").options(), List.of(Subnet.parse("127.0.0.8/31")), Duration.ZERO);
        var port = new BalancedPort("p", UDP, listen, List.of(pod));
        assertThat(balancer.apply(List.of(new BalancedService("s", policy, List.of(port), relays))))
                .isEmpty();
        return balancer.report().getFirst().listening().get("p");
    }

    @Tag("linux")
    @Test
    void aFlowIsRelayedToTheRelayUntilThatHasGone() throws Exception {
        // The follower sends from 127.0.0.1, which is trusted although it is outside the source ranges.
        var trusting = new Relays(List.of(), Set.of(Rig.LOOPBACK));
        var relay = serve(rig.balancer(), new InetSocketAddress("127.0.0.2", 0), trusting, udp.pod("relay's"));
        var relayPort = rig.balancer().acceptRelays(new InetSocketAddress("127.0.0.2", 0));
        Balancer follower = rig.anotherBalancer();
        var viaBalancer = serve(
                follower,
                new InetSocketAddress("127.0.0.3", relay.getPort()),
                new Relays(List.of(relayPort), Set.of()),
                udp.pod("follower's"));

        var client = udp.client(viaBalancer, "127.0.0.8");
        assertThat(List.of(client.ask("1"), client.ask("2"))).containsExactly("relay's 1", "relay's 2");
        udp.client(relay, "127.0.0.9").send("beyond the limit");
        rig.awaitQueued(1);

        assertThat(rig.balancer().drain(Duration.ofSeconds(20))).isZero();
        // Datagrams are lost until the follower's probe has failed.
        client.socket().setSoTimeout(200);
        await().atMost(Duration.ofSeconds(20))
                .ignoreException(SocketTimeoutException.class)
                .until(() -> client.ask("3").equals("follower's 3"));
        assertThat(follower.drain(Duration.ofSeconds(20))).isZero();
    }

    @Tag("linux")
    @Test
    void aClientOutsideTheSourceRangesReachesNoPod() throws Exception {
        var policy = new Policy(policy().options(), List.of(Subnet.parse("127.0.0.2/32")), Duration.ZERO);
        var address = rig.serve(UDP, policy, udp.pod("a"));
        udp.client(address, "127.0.0.3").send("no");
        assertThat(udp.client(address, "127.0.0.2").ask("yes")).isEqualTo("a yes");
        eventually(() -> assertThat(rig.rejected(Rejection.SOURCE_RANGE)).isOne());
        assertThat(rig.report().pods().getFirst().served()).isOne();
    }

    @Test
    void finishedQueriesGiveWayToNewOnesAndAConversationDoesNot() throws Exception {
        rig.limits = new Limits(5, 0, 1 << 20, 10, rig.limits.timeouts());
        var address = rig.serve(UDP, udp.pod("a"), udp.pod("b"), udp.pod("c"));
        var talker = udp.client(address);
        for (int i = 0; i < 3; i++) {
            assertThat(talker.ask("hello")).isEqualTo("a hello");
        }

        for (int i = 0; i < 30; i++) {
            assertThat(udp.client(address).ask("query")).endsWith("query");
        }
        assertThat(talker.ask("still")).isEqualTo("a still");
        assertThat(rig.rejected(Rejection.CONNECTION_LIMIT)).isZero();
    }
}
