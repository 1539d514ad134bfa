package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.TCP;
import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.proxy.core.Dialer;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.PodReport;
import io.fairlead.proxy.schedule.Rejection;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TcpTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private List<String> greetings(InetSocketAddress address, int count) throws IOException {
        List<String> names = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            names.add(rig.connect(address).line());
        }
        return names;
    }

    @Test
    void connectionsTakeTurns() throws Exception {
        var address = rig.serve(TCP, rig.greeter("a"), rig.greeter("b"), rig.greeter("c"));
        assertThat(greetings(address, 6)).containsExactly("a", "b", "c", "a", "b", "c");
    }

    @Test
    void usesEpollUnlessItIsMissing() {
        boolean expected =
                System.getProperty("os.name").equals("Linux") && !Boolean.getBoolean("io.netty.transport.noNative");
        assertThat(Balancer.transport()).isEqualTo(expected ? "epoll" : "NIO");
    }

    @Test
    void carriesMegabytesBothWaysUnchanged() throws Exception {
        byte[] sent = new byte[8 << 20];
        new Random(1).nextBytes(sent);
        Wire client = rig.connect(rig.serve(TCP, rig.greeter("a")));
        client.line();
        Future<?> writer = rig.closing(Executors.newVirtualThreadPerTaskExecutor())
                .submit(() -> {
                    client.socket.getOutputStream().write(sent);
                    client.socket.shutdownOutput();
                    return null;
                });
        assertThat(Arrays.mismatch(client.in.readAllBytes(), sent)).isEqualTo(-1);
        writer.get();
    }

    @Test
    void aClientThatHasFinishedSendingStillGetsItsAnswer() throws Exception {
        Wire client = rig.connect(rig.serve(
                TCP, rig.pod("a", pod -> pod.send("got " + pod.rest())).backend()));
        client.send("all of it").socket.shutdownOutput();
        assertThat(client.rest()).isEqualTo("got all of it");
    }

    @Test
    void aPodThatHasFinishedSendingStillHearsTheClient() throws Exception {
        var heard = new CompletableFuture<String>();
        Wire client = rig.connect(rig.serve(
                TCP,
                rig.pod("a", pod -> {
                            pod.send("bye").socket.shutdownOutput();
                            heard.complete(pod.rest());
                        })
                        .backend()));
        assertThat(client.rest()).isEqualTo("bye");
        client.send("one more thing").close();
        assertThat(heard.get(20, SECONDS)).isEqualTo("one more thing");
    }

    @Test
    void aResetIsNotPassedOffAsACleanEnd() throws Exception {
        Wire client = rig.connect(rig.serve(
                TCP,
                rig.pod("a", pod -> {
                            pod.line();
                            pod.reset();
                        })
                        .backend()));
        assertThatThrownBy(() -> client.send("hello\n").rest()).isInstanceOf(SocketException.class);
    }

    @Test
    void aResetAfterTheClientsHalfCloseIsNoCleanEndEither() throws Exception {
        Wire client = rig.connect(rig.serve(
                TCP,
                rig.pod("a", pod -> {
                            pod.rest();
                            pod.send("half an answer").reset();
                        })
                        .backend()));
        client.send("hello").socket.shutdownOutput();
        assertThatThrownBy(client::rest).isInstanceOf(SocketException.class);
    }

    @Test
    void eachFamilyReachesThePodsOfThatFamily() throws Exception {
        var six = rig.closing(
                new FakePod("six", new InetSocketAddress(InetAddress.ofLiteral("::1"), 0), FakePod.greeting("six")));
        List<Backend> pods = List.of(six.backend(), rig.greeter("four"));
        rig.balancer()
                .apply(List.of(new BalancedService(
                        "s",
                        policy(),
                        List.of(
                                new BalancedPort("v4", TCP, new InetSocketAddress(Rig.LOOPBACK, 0), pods),
                                new BalancedPort(
                                        "v6", TCP, new InetSocketAddress(InetAddress.ofLiteral("::1"), 0), pods)))));
        assertThat(greetings(rig.report().listening().get("v6"), 2)).containsOnly("six");
        assertThat(greetings(rig.report().listening().get("v4"), 2)).containsOnly("four");
    }

    @Test
    void aPodThatRefusesIsSkippedNamedOnceAndUsedAgainWhenBack() throws Exception {
        FakePod gone = rig.pod("a", FakePod.greeting("a"));
        Backend a = gone.backend();
        var address = rig.serve(TCP, a, rig.greeter("b"));
        gone.close();
        eventually(() -> assertThatThrownBy(() -> rig.connect(a.address())).isInstanceOf(ConnectException.class));
        assertThat(greetings(address, 4)).containsOnly("b");
        assertThat(rig.events).singleElement().asString().startsWith("a on node-a is unreachable: Connection refused");
        assertThat(rig.report().pods().getFirst()).isEqualTo(new PodReport("a", "node-a", false, 0, 0, 1));

        rig.closing(new FakePod("a", a.address(), FakePod.greeting("a")));
        eventually(() -> assertThat(rig.events).endsWith("a is back"));
        assertThat(greetings(address, 2)).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aPodThatNeverAnswersIsSkipped() throws Exception {
        ServerSocket deaf = rig.closing(new ServerSocket(0, 1, Rig.LOOPBACK));
        var deafAddress = (InetSocketAddress) deaf.getLocalSocketAddress();
        // With its backlog full, the kernel drops further attempts without a word.
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 10; i++) {
                        rig.closing(new Socket()).connect(deafAddress, 300);
                    }
                })
                .isInstanceOf(SocketTimeoutException.class);
        rig.limits = Limits.DEFAULT;
        var address = rig.serve(TCP, new Backend("a", "far", deafAddress), rig.greeter("b"));
        Wire client = rig.connect(address).send("early\n");
        assertThat(List.of(client.line(), client.line())).containsExactly("b", "early");
        assertThat(rig.events).containsExactly("a on far is unreachable: no answer");
    }

    @Test
    void withNoPodLeftTheClientIsReset() throws Exception {
        var address = rig.serve(TCP, rig.closedPod("a"), rig.closedPod("b"));
        assertThatThrownBy(() -> rig.connect(address).rest()).isInstanceOf(SocketException.class);
        rig.serve(TCP);
        assertThatThrownBy(() -> rig.connect(address).rest()).isInstanceOf(SocketException.class);
        assertThat(rig.report().rejected())
                .containsEntry(Rejection.PODS_UNREACHABLE, 1L)
                .containsEntry(Rejection.NO_PODS, 1L);
    }

    @Test
    void waitersGetThePodInTheOrderTheyCameAndALeaverLosesItsTurn() throws Exception {
        FakePod pod = rig.pod("a", FakePod.greeting("a"));
        var address = rig.serve(TCP, policy("max-concurrency", "1"), pod.backend());
        Wire first = rig.connect(address);
        first.line();
        Wire leaver = rig.connect(address);
        rig.awaitQueued(1);
        Wire second = rig.connect(address).send("second\n");
        rig.awaitQueued(2);
        Wire third = rig.connect(address).send("third");
        third.socket.shutdownOutput();
        rig.awaitQueued(3);
        leaver.close();
        rig.awaitQueued(2);

        first.close();
        assertThat(List.of(second.line(), second.line())).containsExactly("a", "second");
        assertThat(pod.connections).hasValue(2);
        second.close();
        assertThat(third.rest()).isEqualTo("a\nthird");
    }

    @Test
    void openConnectionsOutliveTheirPodsRemovalAndTheirServices() throws Exception {
        var address = rig.serve(TCP, rig.greeter("old"));
        Wire client = rig.connect(address);
        client.line();
        rig.serve(TCP, rig.greeter("new"));
        assertThat(greetings(address, 1)).containsExactly("new");
        assertThat(rig.balancer().drain(Duration.ZERO)).isEqualTo(2);
        assertThat(client.send("still here\n").line()).isEqualTo("still here");
        eventually(() -> assertThatThrownBy(() -> rig.connect(address)).isInstanceOf(ConnectException.class));
    }

    @Tag("linux")
    @Test
    void sourceRangesAndAffinityGoByTheClientsAddress() throws Exception {
        var policy = new Policy(policy().options(), List.of(Subnet.parse("127.0.0.2/31")), Duration.ofHours(1));
        var address = rig.serve(TCP, policy, rig.greeter("a"), rig.greeter("b"));
        for (int i = 0; i < 3; i++) {
            assertThat(rig.connect(address, "127.0.0.2").line()).isEqualTo("a");
        }
        assertThat(rig.connect(address, "127.0.0.3").line()).isEqualTo("b");
        assertThatThrownBy(() -> rig.connect(address, "127.0.0.4").line()).isInstanceOf(SocketException.class);
        assertThat(rig.rejected(Rejection.SOURCE_RANGE)).isOne();
    }

    @Tag("linux")
    @Test
    void theProxyProtocolNamesTheClientAndTheAddressItDialled() throws Exception {
        BalancedPort port = new BalancedPort(
                "p",
                TCP,
                new InetSocketAddress(Rig.LOOPBACK, 0),
                List.of(new InetSocketAddress("192.0.2.7", 443)),
                List.of(rig.greeter("a")));
        rig.balancer().apply(List.of(new BalancedService("s", policy("proxy-protocol", "v1"), List.of(port))));
        Wire client =
                rig.connect(rig.report().listening().get("p"), "127.0.0.9").send("data\n");
        assertThat(List.of(client.line(), client.line(), client.line()))
                .containsExactly(
                        "a", "PROXY TCP4 127.0.0.9 192.0.2.7 " + client.socket.getLocalPort() + " 443", "data");

        rig.balancer().apply(List.of(new BalancedService("s", policy("proxy-protocol", "v2"), List.of(port))));
        Wire binary = rig.connect(rig.report().listening().get("p"), "127.0.0.9");
        binary.line();
        assertThat(HexFormat.of().formatHex(binary.in.readNBytes(28)))
                .isEqualTo("0d0a0d0a000d0a515549540a2111000c7f000009c0000207%04x01bb", binary.socket.getLocalPort());
    }

    @Test
    void aSilentConnectionIsClosedOnlyOnceOneEndHasFinished() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofMillis(200));
        Wire client = rig.connect(rig.serve(
                TCP,
                rig.pod("a", pod -> {
                            pod.send(pod.line() + "\n");
                            Thread.sleep(60_000);
                        })
                        .backend()));
        Thread.sleep(500);
        assertThat(client.send("still here\n").line()).isEqualTo("still here");
        client.socket.shutdownOutput();
        assertThatThrownBy(client::rest).isInstanceOf(SocketException.class);
        assertThat(rig.rejected(Rejection.TIMEOUT)).isOne();
    }

    @Test
    void aPortInUseHoldsUpNoOtherService() throws Exception {
        Backend pod = rig.greeter("a");
        var clash = new BalancedService(
                "clash", policy(), List.of(new BalancedPort("p", TCP, pod.address(), List.of(pod))));
        var failures = rig.balancer().apply(List.of(clash, Rig.service("a-fine-one", TCP, policy(), pod)));
        assertThat(failures).singleElement().satisfies(failure -> {
            assertThat(failure.service()).isEqualTo("clash");
            assertThat(failure.cause()).hasMessageContaining("in use");
        });
        assertThat(greetings(rig.report().listening().get(Rig.PORT), 1)).containsExactly("a");
    }

    @Test
    void anotherDialerDecidesHowPodsAreReached() throws Exception {
        InetSocketAddress detour = rig.greeter("by the detour").address();
        rig.dialer = (service, backend, loop, timeout) ->
                Dialer.DIRECT.dial(service, new Backend(backend.pod(), "", detour), loop, timeout);
        var address = rig.serve(TCP, new Backend("a", "", InetSocketAddress.createUnresolved("a", 80)));
        assertThat(greetings(address, 1)).containsExactly("by the detour");
    }
}
