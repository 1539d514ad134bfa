package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.ScriptedPod.Peer;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Forwarding to a pod with one place, through a node that passes on each close late. */
class LateCloseTest extends LaptopLabTest {
    private static final String LOCAL = "127.0.0.1:9002";
    private static final String KEPT_ALIVE = "HTTP/1.1 200 OK|Content-Length: 3||ok\n";

    private final List<String> requests = new CopyOnWriteArrayList<>();

    private static ScriptedPod pod(ScriptedPod.Script script) {
        Host host = lab.pods.start("web", "web", lab.node("node1"));
        lab.apply("""
                apiVersion: v1
                kind: Service
                metadata:
                  name: web
                  annotations: {fairlead.io/max-concurrency: "1"}
                spec:
                  selector: {app: web}
                  ports: [{port: 80, targetPort: 7000}]
                """);
        return new ScriptedPod(host, 7000, script);
    }

    private Daemon forward(String... flags) {
        return laptop.start(Stream.concat(Stream.of("forward", "web", "9002:80"), Stream.of(flags))
                        .toArray(String[]::new))
                .awaitLog("Pods: web");
    }

    private static Peer connect() throws IOException {
        return Peer.of(lab.client.call(() -> new Socket(InetAddress.ofLiteral("127.0.0.1"), 9002)));
    }

    private static void assertAnswered(Peer client, String method) throws IOException {
        client.send(method + " / HTTP/1.1|Host: web||");
        assertThat(client.head()).startsWith("HTTP/1.1 200");
        assertThat(client.in().readLine()).isEqualTo("ok");
    }

    private void answerOnce(Peer client, String reply) throws IOException {
        requests.add(client.head());
        client.send(reply);
    }

    @Test
    void aReplyThatShowsItsOwnEndFreesItsPlaceBeforeTheClose() throws IOException {
        AtomicReference<String> reply = new AtomicReference<>("");
        kubelets.holdBackLateCloses();
        try (ScriptedPod _ = pod(client -> answerOnce(client, String.valueOf(reply.get())));
                Daemon _ = forward("--http")) {
            for (String each : List.of(
                    "HTTP/1.1 200 OK|Connection: close|Content-Length: 3||ok\n",
                    "HTTP/1.1 200 OK|Connection: close|Transfer-Encoding: chunked||3|ok\n|0||",
                    "HTTP/1.0 200 OK|Content-Length: 3||ok\n")) {
                reply.set(each);
                assertThat(laptop.fetch(LOCAL, 2)).as(each).containsExactly("ok", "ok");
                assertThat(laptop.fetch(LOCAL, 2, "--http1.0")).as(each).containsExactly("ok", "ok");
            }
        }
    }

    @Test
    void aReplyThatOnlyTheCloseEndsFlowsAtOnceAndKeepsItsPlace() throws IOException {
        kubelets.holdBackLateCloses();
        try (ScriptedPod pod = pod(client -> answerOnce(client, "HTTP/1.0 200 OK||ok\n"));
                Daemon _ = forward("--http");
                Peer first = connect();
                Peer second = connect()) {
            first.send("GET / HTTP/1.0||");
            assertThat(first.head()).contains("200");
            assertThat(first.in().readLine()).isEqualTo("ok");
            second.send("GET / HTTP/1.0||");
            forAWhile(Duration.ofSeconds(2), () -> assertThat(pod.connections()).isOne());

            kubelets.releaseLateCloses();
            assertThat(first.in().readLine()).isNull();
            assertThat(second.in().lines()).endsWith("ok");
        }
    }

    @Test
    void aGetThatMeetsAClosedConnectionIsAnsweredAndLaterOnesAvoidIt() throws IOException {
        try (ScriptedPod _ = pod(client -> answerOnce(client, KEPT_ALIVE));
                Daemon _ = forward("--http");
                Peer client = connect()) {
            for (int i = 0; i < 10; i++) {
                if (i == 7) {
                    kubelets.holdBackLateCloses();
                }
                assertAnswered(client, "GET");
            }
            assertThat(requests).hasSize(10);
        }
    }

    @Test
    void aPostIsNeverTrustedToAConnectionThatMayBeClosed() throws IOException {
        kubelets.holdBackLateCloses();
        try (ScriptedPod _ = pod(client -> answerOnce(client, KEPT_ALIVE));
                Daemon _ = forward("--http");
                Peer client = connect()) {
            for (String method : List.of("GET", "POST", "POST", "GET")) {
                assertAnswered(client, method);
            }
            assertThat(requests)
                    .extracting(head -> head.contains("connection: close"))
                    .containsExactly(false, true, true, false);
        }
    }

    @Test
    void getsShareAConnectionAndOneThatThePodDropsIsRepeatedOnceAtMost() throws IOException {
        ScriptedPod.Script dropsPoison = client -> {
            String head = client.head();
            for (; head.startsWith("GET / "); head = client.head()) {
                client.send(KEPT_ALIVE);
            }
            requests.add(head);
        };
        try (ScriptedPod pod = pod(dropsPoison);
                Daemon _ = forward("--http");
                Peer client = connect()) {
            for (int i = 0; i < 10; i++) {
                assertAnswered(client, "GET");
            }
            assertThat(pod.connections()).isLessThan(10);

            client.send("GET /poison HTTP/1.1|Host: web||");
            assertThat(client.head()).startsWith("HTTP/1.1 502");
            assertThat(requests).filteredOn(head -> head.contains("poison")).hasSizeBetween(1, 2);
        }
    }

    @Test
    void aClientThatShutsItsOutputMidReplyKeepsItsPlaceAndGetsACleanEnd() throws IOException {
        CountDownLatch outputShut = new CountDownLatch(1);
        ScriptedPod.Script inTwoParts = client -> {
            client.send("first\n");
            outputShut.await();
            client.send("last\n");
        };
        kubelets.holdBackLateCloses();
        try (ScriptedPod pod = pod(inTwoParts);
                Daemon _ = forward();
                Peer client = connect()) {
            assertThat(client.in().readLine()).isEqualTo("first");
            client.socket().shutdownOutput();
            try (Peer next = connect()) {
                outputShut.countDown();
                assertThat(client.in().readLine()).isEqualTo("last");
                forAWhile(
                        Duration.ofSeconds(2),
                        () -> assertThat(pod.connections()).isOne());

                kubelets.releaseLateCloses();
                assertThat(client.in().readLine()).isNull();
                assertThat(next.in().lines()).containsExactly("first", "last");
            }
        }
    }

    @Test
    void aClientThatClosesAfterTheReplyFreesItsPlaceWithoutThePodsClose() throws IOException {
        kubelets.holdBackLateCloses();
        try (ScriptedPod _ = pod(client -> answerOnce(client, KEPT_ALIVE));
                Daemon _ = forward()) {
            for (int i = 0; i < 2; i++) {
                try (Peer client = connect()) {
                    assertAnswered(client, "GET");
                }
            }
        }
    }
}
