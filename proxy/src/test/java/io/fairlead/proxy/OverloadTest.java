package io.fairlead.proxy;

import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.ServiceReport;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Slow, greedy and broken clients. */
class OverloadTest {
    private static final long FLOOD_BYTES = 256L << 20;

    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicLong sent = new AtomicLong();

    /** The sender has come to a stop, with only the kernel's buffers and one read between it and the reader. */
    private void assertStalls() {
        AtomicLong before = new AtomicLong(-1);
        await().pollInterval(Duration.ofMillis(200))
                .atMost(Duration.ofSeconds(20))
                .until(() -> before.getAndSet(sent.get()) == sent.get()
                        && rig.balancer().bufferedBytes() > 0);
        assertThat(sent).hasValueLessThan(FLOOD_BYTES / 2);
        assertThat(rig.balancer().bufferedBytes()).isLessThan(1 << 20);
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "HTTP"})
    void aSlowClientSlowsThePodEvenAfterAHalfClose(Protocol protocol) throws Exception {
        Wire client = rig.connect(rig.serve(
                protocol,
                rig.pod("a", pod -> {
                            pod.head();
                            pod.send("HTTP/1.1 200 OK|Content-Length: " + FLOOD_BYTES + "||")
                                    .flood(FLOOD_BYTES, sent);
                        })
                        .backend()));
        client.request("/").head();
        client.socket.shutdownOutput();
        assertStalls();
        client.in.skipNBytes(FLOOD_BYTES);
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "HTTP"})
    void aSlowPodSlowsTheClient(Protocol protocol) throws Exception {
        Semaphore mayRead = new Semaphore(0);
        Wire client = rig.connect(rig.serve(
                protocol,
                rig.pod("a", pod -> {
                            pod.head();
                            mayRead.acquire();
                            pod.in.skipNBytes(FLOOD_BYTES);
                            pod.send("HTTP/1.1 204 No Content||");
                        })
                        .backend()));
        Future<?> writer = Executors.newVirtualThreadPerTaskExecutor().submit(() -> {
            client.send("PUT / HTTP/1.1|Host: s|Content-Length: " + FLOOD_BYTES + "||")
                    .flood(FLOOD_BYTES, sent);
            return null;
        });
        assertStalls();
        mayRead.release();
        writer.get();
        assertThat(client.head().status()).isEqualTo(204);
    }

    @Test
    void anUploadIsNotBlamedForThePodsSlownessButIsForItsOwn() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofSeconds(1), Duration.ofMinutes(1));
        long bytes = 32 << 20;
        var address = rig.serve(
                Protocol.HTTP,
                rig.pod("a", pod -> {
                            pod.head();
                            Thread.sleep(2_500);
                            pod.in.skipNBytes(bytes + 1);
                            pod.send("HTTP/1.1 204 No Content|Connection: close||");
                        })
                        .backend());
        String head = "PUT / HTTP/1.1|Host: s|Content-Length: " + (bytes + 1) + "||";

        Wire whole = rig.connect(address).send(head);
        whole.flood(bytes, sent);
        assertThat(whole.send("x").head().status()).isEqualTo(204);
        Wire unfinished = rig.connect(address).send(head);
        unfinished.flood(bytes, sent);
        assertThat(unfinished.head().status()).isEqualTo(408);
    }

    @Test
    void stalledConnectionsPayForTheKernelsBuffersToo() throws Exception {
        rig.limits = new Limits(100, 0, 10L * Transport.PAUSED_POD_BYTES, 10, rig.limits.timeouts());
        var address = rig.serve(
                Protocol.TCP, rig.pod("a", pod -> pod.flood(FLOOD_BYTES, sent)).backend());
        for (int i = 0; i < 20; i++) {
            rig.connect(address);
        }

        eventually(() -> assertThat(rig.rejected(Rejection.BUFFER_LIMIT)).isGreaterThanOrEqualTo(10));
    }

    private Map<String, InetSocketAddress> twoServices() throws IOException {
        rig.balancer()
                .apply(List.of(
                        Rig.service("flooded", Protocol.HTTP, policy(), rig.webPod("a")),
                        Rig.service("quiet", Protocol.HTTP, policy(), rig.webPod("b"))));
        return rig.balancer().report().stream()
                .collect(Collectors.toMap(
                        ServiceReport::name, report -> report.listening().get(Rig.PORT)));
    }

    @Test
    void aFloodOfConnectionsLeavesAnotherServiceItsShare() throws Exception {
        rig.limits = new Limits(10, 4, 1 << 20, 10, rig.limits.timeouts());
        var addresses = twoServices();
        for (int i = 0; i < 10; i++) {
            assertThat(rig.connect(addresses.get("flooded")).get("/").body()).isEqualTo("a");
        }
        assertThatThrownBy(() -> rig.connect(addresses.get("flooded")).get("/")).isInstanceOf(SocketException.class);
        assertThat(rig.rejected(Rejection.CONNECTION_LIMIT)).isOne();
        assertThat(rig.connect(addresses.get("quiet")).get("/").body()).isEqualTo("b");
    }

    @Test
    void hoardersOfUnfinishedHeadsAreClosedAndAnotherServicesSlowClientIsNot() throws Exception {
        rig.limits = new Limits(200, 0, 2_000_000, 10, rig.limits.timeouts());
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofMinutes(1));
        var addresses = twoServices();
        String unfinished = "GET / HTTP/1.1|Host: s|X: " + "a".repeat(30_000);
        Wire innocent = rig.connect(addresses.get("quiet")).send(unfinished);
        for (int i = 0; i < 100; i++) {
            rig.connect(addresses.get("flooded")).send(unfinished);
        }
        eventually(() -> assertThat(rig.rejected(Rejection.BUFFER_LIMIT)).isGreaterThanOrEqualTo(35));
        assertThat(rig.balancer().bufferedBytes()).isLessThanOrEqualTo(2_000_000);
        assertThat(innocent.send("||").message().body()).isEqualTo("b");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void mangledAndAbandonedRequestsLeaveNothingBehind(long seed) throws Exception {
        var address = rig.serve(Protocol.HTTP, policy("max-concurrency", "2"), rig.webPod("a"));
        List<String> samples = List.of(
                "POST / HTTP/1.1|Host: s|Transfer-Encoding: chunked||3|abc|0|T: 1||GET / HTTP/1.1|Host: s||",
                "PUT / HTTP/1.1|Host: s|Content-Length: 3||abcHEAD / HTTP/1.0|Connection: keep-alive||",
                "GET / HTTP/1.1|Host: s|Connection: upgrade|Upgrade: websocket||frames",
                "PRI * HTTP/2.0||SM||\0\0\0\4\0\0\0\0\0\0\0\3\1\4\0\0\0\1\u0082\u0086\u0084");
        Random random = new Random(seed);
        for (int round = 0; round < 100; round++) {
            StringBuilder text = new StringBuilder(samples.get(random.nextInt(samples.size())));
            for (int flips = random.nextInt(3); flips > 0; flips--) {
                text.setCharAt(random.nextInt(text.length()), (char) random.nextInt(256));
            }
            Wire client = rig.connect(address)
                    .send(random.nextBoolean() ? text.toString() : text.substring(0, random.nextInt(text.length())));
            if (random.nextBoolean()) {
                client.reset();
            } else {
                client.close();
            }
        }
        assertThat(rig.connect(address).get("/").status()).as("seed %d", seed).isIn(200, 503);
        eventually(() -> assertThat(rig.connect(address).get("/").body()).isEqualTo("a"));
    }
}
