package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fairlead.model.balancing.Protocol;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Limits;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class Http1Test {
    @RegisterExtension
    final Rig rig = new Rig();

    private Wire clientOf(FakePod.Script script) throws IOException {
        return rig.connect(rig.serve(HTTP, rig.pod("a", script).backend()));
    }

    private Wire clientOfPodThatSays(String response) throws IOException {
        return clientOf(pod -> {
            pod.message();
            pod.send(response);
        });
    }

    @Test
    void requestsOnOneConnectionReachEveryPod() throws Exception {
        Wire client = rig.connect(rig.serve(HTTP, rig.webPod("a"), rig.webPod("b"), rig.webPod("c")));
        StringBuilder answers = new StringBuilder();
        for (int i = 0; i < 51; i++) {
            answers.append(client.get("/").body());
        }
        assertThat(answers).hasToString("abc".repeat(17));
    }

    @Test
    void connectionsToAPodAreUsedAgain() throws Exception {
        FakePod pod = rig.pod("a", FakePod.answering(_ -> "a"));
        Wire client = rig.connect(rig.serve(HTTP, pod.backend()));
        for (int i = 0; i < 100; i++) {
            client.get("/");
        }
        assertThat(pod.connections).hasValueLessThan(10);
    }

    @Tag("linux")
    @Test
    void aLinkEndsCleanlyWithItsClientAndLeavesItsPortFree() throws Exception {
        assumeTrue(Transport.EPOLL);
        var ending = new CompletableFuture<String>();
        var ports = new CompletableFuture<String>();
        Wire client = clientOf(pod -> {
            ports.complete(":%04X \\w+:%04X ".formatted(pod.socket.getPort(), pod.socket.getLocalPort()));
            pod.message();
            ending.complete(pod.send("HTTP/1.1 204 No Content||").rest());
        });
        client.get("/");
        client.close();
        assertThat(ending.get(20, SECONDS)).isEmpty();
        eventually(() -> assertThat(
                        Files.readString(Path.of("/proc/net/tcp")) + Files.readString(Path.of("/proc/net/tcp6")))
                .doesNotContainPattern(ports.get()));
    }

    @Test
    void aRequestThatCrossesThePodsCloseIsRepeatedIfSafeAndElseLeftToTheClient() throws Exception {
        AtomicInteger posts = new AtomicInteger();
        Wire client = clientOf(pod -> {
            pod.message();
            String crossing = pod.send("HTTP/1.1 204 No Content||").message().head();
            posts.addAndGet(crossing.startsWith("POST") ? 1 : 0);
        });
        assertThat(List.of(client.get("/").status(), client.get("/").status())).containsOnly(204);
        assertThat(client.send("POST / HTTP/1.1|Host: s||").rest()).isEmpty();
        assertThat(posts).hasValue(1);
    }

    @Test
    void aPodMayTakeAsLongAsItsClientWaits() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMinutes(1), Duration.ofMillis(100));
        Wire client = clientOf(FakePod.answering(_ -> {
            Thread.sleep(400);
            return "late";
        }));
        assertThat(client.get("/").body()).isEqualTo("late");
    }

    @Test
    void aLongQueryAndALargeTicketPass() throws Exception {
        Wire client = clientOf(FakePod.answering(_ -> "a"));
        client.send("GET /?" + "q".repeat(20_000) + " HTTP/1.1|Host: s|Authorization: Negotiate " + "t".repeat(64_000)
                + "||");
        assertThat(client.message().status()).isEqualTo(200);
    }

    @Test
    void tlsPassesThroughUntouched() throws Exception {
        var engine = SSLContext.getDefault().createSSLEngine("shop", 443);
        engine.setUseClientMode(true);
        ByteBuffer hello = ByteBuffer.allocate(engine.getSession().getPacketBufferSize());
        engine.wrap(ByteBuffer.allocate(0), hello);
        Wire client = clientOf(FakePod.greeting("a"));
        client.socket.getOutputStream().write(hello.array(), 0, hello.position());
        client.socket.shutdownOutput();
        assertThat(client.line()).isEqualTo("a");
        assertThat(ByteBuffer.wrap(client.in.readAllBytes())).isEqualTo(hello.flip());
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrderEvenAfterAHalfClose() throws Exception {
        Wire client = clientOf(FakePod.answering(request -> request.head().split(" ", -1)[1] + request.body()));
        client.send("GET /1 HTTP/1.1|Host: s||POST /2 HTTP/1.1|Host: s|Content-Length: 1||xGET /3 HTTP/1.1|Host: s||");
        client.socket.shutdownOutput();
        assertThat(List.of(
                        client.message().body(),
                        client.message().body(),
                        client.message().body(),
                        client.rest()))
                .containsExactly("/1", "/2x", "/3", "");
    }

    @Tag("linux")
    @Test
    void thePodSeesTheRequestAsSentButForTheConnectionsHeadersAndTheClientsAddress() throws Exception {
        var address = rig.serve(
                HTTP, rig.pod("a", FakePod.answering(Wire.Message::head)).backend());
        Wire client = rig.connect(address, "127.0.0.7");
        client.send(
                "POST /caf\u00e9?q=%20 HTTP/1.1|Host: s|X-Name: \u00fc|Connection: X-Hop, Content-Length, Upgrade|X-Hop: 1|"
                        + "Upgrade: h2c|Keep-Alive: 5|Content-Length: 2|X-Forwarded-For: 10.0.0.1|X-Forwarded-For: 10.0.0.2||hi");
        assertThat(client.message().body().lines())
                .containsExactly(
                        "POST /caf\u00e9?q=%20 HTTP/1.1",
                        "Host: s",
                        "X-Name: \u00fc",
                        "Content-Length: 2",
                        "x-forwarded-for: 10.0.0.1, 10.0.0.2, 127.0.0.7");
        assertThat(client.get("/").body()).contains("x-forwarded-for: 127.0.0.7\r\n");
    }

    @Test
    void bodiesStreamBothWaysWithTheirTrailers() throws Exception {
        Wire client = clientOf(pod -> {
            pod.head();
            pod.send("HTTP/1.1 200 OK|Transfer-Encoding: chunked||");
            for (String chunk = pod.chunk(); !chunk.isEmpty(); chunk = pod.chunk()) {
                pod.send(chunk.length() + "|" + chunk + "|");
            }
            pod.send("0|Echo-" + pod.line() + "||").rest();
        });
        assertThat(client.send("POST / HTTP/1.1|Host: s|Transfer-Encoding: chunked||")
                        .head()
                        .status())
                .isEqualTo(200);
        assertThat(client.send("3|one|").chunk()).isEqualTo("one");
        assertThat(client.send("3|two|").chunk()).isEqualTo("two");
        assertThat(client.send("0|Sum: 7||").chunk()).isEmpty();
        assertThat(client.line()).isEqualTo("Echo-Sum: 7");
    }

    @Test
    void aPodsGoAheadReachesAClientThatExpectsIt() throws Exception {
        Wire client = clientOf(pod -> {
            pod.head();
            pod.send("HTTP/1.1 100 Continue||").send("HTTP/1.1 200 OK|Content-Length: 4||" + pod.bytes(4));
        });
        assertThat(client.send("PUT / HTTP/1.1|Host: s|Expect: 100-continue|Content-Length: 4||")
                        .head()
                        .status())
                .isEqualTo(100);
        assertThat(client.send("body").message().body()).isEqualTo("body");
    }

    @ParameterizedTest
    @CsvSource({
        "HEAD, 200 OK|Content-Length: 99",
        "HEAD, 200 OK",
        "GET, 204 No Content",
        "GET, 304 Not Modified|Content-Length: 99"
    })
    void aResponseWithoutABodyLeavesTheConnectionInStep(String method, String response) throws Exception {
        Wire client = clientOf(pod -> {
            if (pod.message().head().contains("/first")) {
                pod.send("HTTP/1.1 " + response + "||").message();
            }
            pod.send("HTTP/1.1 200 OK|Content-Length: 4||next");
        });
        assertThat(client.send(method + " /first HTTP/1.1|Host: s||").head().head())
                .startsWith("HTTP/1.1 " + response.replace("|", "\r\n"));
        assertThat(client.get("/").body()).isEqualTo("next");
    }

    @Test
    void aBodyThatEndsWithThePodsConnectionDoesNotEndTheClients() throws Exception {
        Wire client = clientOfPodThatSays("HTTP/1.0 200 OK||until the end");
        assertThat(List.of(client.get("/").body(), client.get("/").body())).containsOnly("until the end");
    }

    @Test
    void anHttp10ClientGetsNoChunks() throws Exception {
        Wire client =
                clientOfPodThatSays("HTTP/1.1 103 Early Hints||HTTP/1.1 200 OK|Transfer-Encoding: chunked||2|hi|0||");
        assertThat(client.send("GET / HTTP/1.0||").rest()).isEqualTo("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\nhi");
    }

    @Test
    void aWebSocketCarriesBytesBothWaysAndHoldsItsPlace() throws Exception {
        Wire client = clientOf(pod -> {
            Wire.Message request = pod.head();
            FakePod.greeting("HTTP/1.1 101 Switching Protocols|Connection: %s|Upgrade: %s||welcome"
                            .formatted(request.header("connection"), request.header("upgrade")))
                    .run(pod);
        });
        Wire.Message response = client.send(
                        "GET / HTTP/1.1|Host: s|Connection: keep-alive, Upgrade|Upgrade: websocket||")
                .head();
        assertThat(List.of(response.status(), response.header("connection"), response.header("upgrade")))
                .containsExactly(101, "upgrade", "websocket");
        assertThat(client.line()).isEqualTo("welcome");
        assertThat(client.send("\u0081 not HTTP\n").line()).isEqualTo("\u0081 not HTTP");
        assertThat(rig.report().pods().getFirst().active()).isOne();
        client.socket.shutdownOutput();
        assertThat(client.rest()).isEmpty();
    }

    static Stream<Arguments> badRequests() {
        String post = "POST / HTTP/1.1|Host: s|";
        return Stream.of(
                Arguments.of(400, post + "Content-Length: 5|Transfer-Encoding: chunked||0||"),
                Arguments.of(400, post + "Content-Length: 1|Content-Length: 2||ab"),
                Arguments.of(400, post + "Content-Length: 1, 1||a"),
                Arguments.of(400, post + "Content-Length: +1||a"),
                Arguments.of(400, post + "Content-Length: -1||"),
                Arguments.of(400, post + "Transfer-Encoding: chunked, identity||0||"),
                Arguments.of(400, post + "Transfer-Encoding: xchunked||0||"),
                Arguments.of(400, post + "Transfer-Encoding: chunked|Transfer-Encoding: chunked||0||"),
                Arguments.of(400, post + "Transfer-Encoding : chunked||0||"),
                Arguments.of(400, post + "Transfer-Encoding: chunked||zz|a|0||"),
                Arguments.of(400, post + "Transfer-Encoding: chunked||1\na|0||"),
                Arguments.of(400, "POST / HTTP/1.0|Transfer-Encoding: chunked||0||"),
                Arguments.of(400, post + "X: a\nContent-Length: 1||a"),
                Arguments.of(400, post + "X: a\0b||"),
                Arguments.of(400, post + "Host: t||"),
                Arguments.of(400, "GET / HTTP/1.1||"),
                Arguments.of(400, "GET / HTTP/1.1|Host: s|Sec-WebSocket-Key1: 1|Sec-WebSocket-Key2: 2||12345678"),
                Arguments.of(400, "hello there||"),
                Arguments.of(505, "GET / HTTP/3.0|Host: s||"),
                Arguments.of(501, "CONNECT s:443 HTTP/1.1|Host: s||"),
                Arguments.of(414, "GET /" + "a".repeat(Limits.REQUEST_LINE_BYTES) + " HTTP/1.1|Host: s||"),
                Arguments.of(431, post + "X: " + "a".repeat(Limits.HEADER_BYTES) + "||"),
                Arguments.of(431, post + "X: a|".repeat(Limits.HEADER_COUNT) + "|"));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("badRequests")
    void anAmbiguousOrOversizedRequestIsRejectedWithAllThatFollowsIt(int status, String request) throws Exception {
        AtomicInteger served = new AtomicInteger();
        Wire client = clientOf(FakePod.answering(_ -> "" + served.incrementAndGet()));
        assertThat(client.send(request + "GET /smuggled HTTP/1.1|Host: s||")
                        .message()
                        .status())
                .isEqualTo(status);
        assertThat(client.rest()).isEmpty();
        assertThat(served).hasValue(0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "HTTP/1.1 200",
                "nonsense||",
                "HTTP/1.1 101 Switching Protocols|Upgrade: x||",
                "HTTP/1.1 200 OK|Content-Length: 1|Transfer-Encoding: chunked||0||"
            })
    void aRequestThatAPodFailedIsNotSentToAnother(String response) throws Exception {
        FakePod other = rig.pod("b", FakePod.answering(_ -> "b"));
        var address = rig.serve(
                HTTP,
                rig.pod("a", pod -> {
                            pod.message();
                            pod.send(response);
                        })
                        .backend(),
                other.backend());
        assertThat(rig.connect(address).get("/").status()).isEqualTo(502);
        assertThat(other.connections).hasValue(0);
    }

    @Test
    void aRequestThatReachedNoPodGoesToTheNextWithItsBody() throws Exception {
        var address = rig.serve(
                HTTP,
                rig.closedPod("a"),
                rig.pod("b", FakePod.answering(Wire.Message::body)).backend());
        String body = "x".repeat(100_000);
        assertThat(rig.connect(address)
                        .send("POST / HTTP/1.1|Host: s|Content-Length: 100000||" + body)
                        .message()
                        .body())
                .isEqualTo(body);
    }

    @Test
    void aResponseThatBreaksOffIsNotPassedOffAsWhole() throws Exception {
        Wire client = clientOfPodThatSays("HTTP/1.1 200 OK|Transfer-Encoding: chunked||2|hi|");
        assertThatThrownBy(() -> client.get("/")).isInstanceOf(SocketException.class);
    }

    @Test
    void whatAPodSendsBeyondItsResponseReachesNobody() throws Exception {
        Wire client = clientOf(pod -> {
            pod.message();
            pod.send("HTTP/1.1 200 OK|Content-Length: 2||okHTTP/1.1 200 OK|Content-Length: 5||stray")
                    .rest();
        });
        assertThat(List.of(client.get("/").body(), client.get("/").body())).containsOnly("ok");
    }

    @Test
    void anEarlyRefusalReachesAClientThatIsStillSending() throws Exception {
        Wire client = clientOf(pod -> {
            pod.head();
            pod.send("HTTP/1.1 413 Too Large|Content-Length: 0||").rest();
        });
        Wire.Message response = client.send("PUT / HTTP/1.1|Host: s|Content-Length: 9999999||" + "x".repeat(50_000))
                .message();
        assertThat(List.of(response.status(), response.header("connection"))).containsExactly(413, "close");
    }

    @Tag("linux")
    @Test
    void underTheProxyProtocolNoClientUsesAnothersConnection() throws Exception {
        var address = rig.serve(
                HTTP,
                policy("proxy-protocol", "v1"),
                rig.pod("a", pod -> {
                            String client = pod.line().split(" ", -1)[2];
                            FakePod.answering(_ -> client).run(pod);
                        })
                        .backend());
        for (String from : List.of("127.0.0.2", "127.0.0.3", "127.0.0.4")) {
            assertThat(rig.connect(address, from).get("/").body()).isEqualTo(from);
        }
    }

    @Test
    void aHeadSentAByteAtATimeRunsOutOfTime() throws Exception {
        rig.timeouts(Duration.ofMillis(300), Duration.ofMinutes(1), Duration.ofMinutes(1));
        Wire client = clientOf(FakePod.answering(_ -> "a")).send("GET / HTTP/1.1|X: ");
        eventually(() -> assertThat(client.send("a").in.available()).isPositive());
        assertThat(client.message().status()).isEqualTo(408);
    }

    @Test
    void silenceEndsAnIdleConnectionAnUnfinishedBodyAndTheRequestOfAClientThatMayHaveLeft() throws Exception {
        rig.timeouts(Duration.ofMinutes(1), Duration.ofMillis(300), Duration.ofSeconds(2));
        var address = rig.serve(
                HTTP,
                rig.pod("a", pod -> {
                            if (pod.head().head().contains("/quick")) {
                                pod.send("HTTP/1.1 204 No Content|Connection: close||");
                            }
                            pod.rest();
                        })
                        .backend());
        Wire unanswered = rig.connect(address).request("/slow");
        unanswered.socket.shutdownOutput();
        Wire unfinished = rig.connect(address).send("PUT / HTTP/1.1|Host: s|Content-Length: 5||ab");
        Wire idle = rig.connect(address);
        assertThat(List.of(idle.get("/quick").status(), idle.rest())).containsExactly(204, "");
        assertThat(unfinished.message().status()).isEqualTo(408);
        assertThat(unanswered.message().status()).isEqualTo(504);
    }

    @Test
    void drainingFinishesTheRequestUnderWayAndThenCloses() throws Exception {
        Semaphore mayAnswer = new Semaphore(0);
        Wire client = clientOf(FakePod.answering(_ -> {
                    mayAnswer.acquire();
                    return "done";
                }))
                .request("/");
        eventually(() -> assertThat(mayAnswer.hasQueuedThreads()).isTrue());
        assertThat(rig.balancer().drain(Duration.ofMillis(100))).isOne();
        mayAnswer.release();
        assertThat(List.of(client.message().body(), client.rest())).containsExactly("done", "");
    }

    @Test
    void aResponseWithBareLineFeedsPassesWithProperOnes() throws Exception {
        var address = rig.serve(
                Protocol.HTTP,
                rig.pod("a", pod -> {
                            pod.head();
                            pod.send("HTTP/1.1 200 OK\nContent-Length: 2\n\nhi");
                        })
                        .backend());

        assertThat(rig.connect(address).get("/").body()).isEqualTo("hi");
    }
}
