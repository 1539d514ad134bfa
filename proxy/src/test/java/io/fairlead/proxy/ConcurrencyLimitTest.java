package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.model.balancing.Relays;
import io.fairlead.proxy.schedule.Limits;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConcurrencyLimitTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Semaphore mayAnswer = new Semaphore(0);
    private final List<String> started = new CopyOnWriteArrayList<>();

    private Backend slowPod(String name) throws IOException {
        return rig.pod(name, FakePod.answering(request -> {
                    started.add(name);
                    mayAnswer.acquire();
                    return request.header("x-forwarded-for");
                }))
                .backend();
    }

    @Test
    void fiveRequestsLandOneOnEachPodAndASixthWaits() throws Exception {
        var address = rig.serve(
                HTTP,
                policy("max-concurrency", "1"),
                slowPod("a"),
                slowPod("b"),
                slowPod("c"),
                slowPod("d"),
                slowPod("e"));
        List<Wire> clients = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            clients.add(rig.connect(address).request("/"));
        }
        rig.awaitQueued(1);
        eventually(() -> assertThat(started).containsExactlyInAnyOrder("a", "b", "c", "d", "e"));
        mayAnswer.release(6);
        for (Wire client : clients) {
            assertThat(client.message().status()).isEqualTo(200);
        }
    }

    @Test
    void aFullQueueAndALongWaitBothGive503() throws Exception {
        rig.limits = new Limits(100, 0, 1 << 20, 1, rig.limits.timeouts());
        Backend pod = slowPod("a");
        var address = rig.serve(HTTP, policy("max-concurrency", "1"), pod);
        rig.connect(address).request("/");
        eventually(() -> assertThat(started).hasSize(1));
        Wire waiter = rig.connect(address).request("/");
        rig.awaitQueued(1);
        assertThat(rig.connect(address).get("/"))
                .returns(503, Wire.Message::status)
                .extracting(Wire.Message::body)
                .asString()
                .contains("queue is full");

        waiter.close();
        rig.awaitQueued(0);
        rig.serve(HTTP, policy("max-concurrency", "1", "queue-timeout", "100ms"), pod);
        assertThat(rig.connect(address).get("/"))
                .returns(503, Wire.Message::status)
                .extracting(Wire.Message::body)
                .asString()
                .contains("busy for too long");
        assertThat(started).hasSize(1);
    }

    @Test
    void aPodKeepsWorkingForAClientThatLeftAndSoKeepsItsPlace() throws Exception {
        var address = rig.serve(HTTP, policy("max-concurrency", "1"), slowPod("a"));
        Wire leaver = rig.connect(address).request("/");
        eventually(() -> assertThat(started).hasSize(1));
        leaver.reset();
        eventually(() -> assertThat(rig.report().open()).isZero());
        Wire next = rig.connect(address).request("/");
        rig.awaitQueued(1);
        mayAnswer.release(2);
        assertThat(next.message().status()).isEqualTo(200);
    }

    @Test
    void aPodThatTakesOneConnectionAtATimeIsNeverBlockedByAnIdleOne() throws Exception {
        Semaphore onlyWorker = new Semaphore(1);
        var address = rig.serve(
                HTTP,
                policy("max-concurrency", "1"),
                rig.pod("a", pod -> {
                            // Less than an idle link is kept, so that only a close made for this one frees the worker.
                            boolean free = onlyWorker.tryAcquire(900, MILLISECONDS);
                            try {
                                FakePod.answering(_ -> "" + free).run(pod);
                            } finally {
                                onlyWorker.release();
                            }
                        })
                        .backend());
        for (int i = 0; i < 6; i++) {
            assertThat(rig.connect(address).get("/").body()).isEqualTo("true");
        }
    }

    /** A second balancer that relays to the rig's own, which trusts the given address. */
    private InetSocketAddress follower(Protocol protocol, Backend pod, String trusted) throws IOException {
        Policy policy = policy("max-concurrency", "1");
        List<BalancedPort> ports =
                Rig.service(Rig.SERVICE, protocol, policy, pod).ports();
        rig.balancer()
                .apply(List.of(new BalancedService(
                        Rig.SERVICE, policy, ports, new Relays(List.of(), Set.of(InetAddress.ofLiteral(trusted))))));
        var relayPort = rig.balancer().acceptRelays(new InetSocketAddress(Rig.LOOPBACK, 0));
        Balancer follower = rig.anotherBalancer();
        follower.apply(
                List.of(new BalancedService(Rig.SERVICE, policy, ports, new Relays(List.of(relayPort), Set.of()))));
        return follower.report().getFirst().listening().get(Rig.PORT);
    }

    @Tag("linux")
    @Test
    void theLimitHoldsAcrossBalancersAndThePodStillSeesTheClient() throws Exception {
        var viaBalancer = follower(HTTP, slowPod("a"), "127.0.0.1");
        rig.connect(rig.report().listening().get(Rig.PORT)).request("/");
        eventually(() -> assertThat(started).hasSize(1));
        Wire relayed = rig.connect(viaBalancer, "127.0.0.9").request("/");
        rig.awaitQueued(1);
        mayAnswer.release(2);
        assertThat(relayed.message().body()).isEqualTo("127.0.0.9");
    }

    @Test
    void aBalancerServesByItselfWhenTheRelayHasGone() throws Exception {
        var viaBalancer = follower(Protocol.TCP, rig.greeter("a"), "127.0.0.1");
        Wire relayed = rig.connect(viaBalancer).send("one");
        relayed.socket.shutdownOutput();
        assertThat(relayed.rest()).isEqualTo("a\none");
        assertThat(rig.report().pods().getFirst().served()).isOne();

        assertThat(rig.balancer().drain(Duration.ofSeconds(20))).isZero();
        Wire direct = rig.connect(viaBalancer).send("two");
        direct.socket.shutdownOutput();
        assertThat(direct.rest()).isEqualTo("a\ntwo");
    }

    @Tag("linux")
    @Test
    void onlyAKnownBalancerMayNameAClient() throws Exception {
        var viaStranger = follower(Protocol.TCP, rig.greeter("a"), "127.0.0.200");
        Wire client = rig.connect(viaStranger).send("hello\n");
        assertThat(List.of(client.line(), client.line())).containsExactly("a", "hello");
        assertThat(rig.report().pods().getFirst().served()).isZero();
    }
}
