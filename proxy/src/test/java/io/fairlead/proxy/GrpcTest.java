package io.fairlead.proxy;

import static io.fairlead.model.balancing.Protocol.HTTP;
import static io.fairlead.proxy.Rig.eventually;
import static io.fairlead.proxy.Rig.policy;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.StringValue;
import io.fairlead.model.balancing.Backend;
import io.fairlead.proxy.meter.Meter;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.protobuf.services.HealthStatusManager;
import io.grpc.protobuf.services.ProtoReflectionServiceV1;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** HTTP/2 between real gRPC clients and servers. */
class GrpcTest {
    private static final MethodDescriptor<StringValue, StringValue> TALK = MethodDescriptor.newBuilder(
                    ProtoUtils.marshaller(StringValue.getDefaultInstance()),
                    ProtoUtils.marshaller(StringValue.getDefaultInstance()))
            .setType(MethodDescriptor.MethodType.BIDI_STREAMING)
            .setFullMethodName("test.Echo/Talk")
            .build();
    private static final Metadata.Key<String> FORWARDED_FOR =
            Metadata.Key.of("x-forwarded-for", Metadata.ASCII_STRING_MARSHALLER);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Map<String, Server> servers = new HashMap<>();
    private final List<SocketAddress> links = new CopyOnWriteArrayList<>();
    private final AtomicInteger cancelled = new AtomicInteger();
    private final AtomicInteger flooded = new AtomicInteger();

    /** Echoes each message after its name, and ends with the client's address as a trailer. */
    private ServerCallHandler<StringValue, StringValue> echo(String name) {
        return (call, headers) -> {
            links.add(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
            call.sendHeaders(new Metadata());
            call.request(Integer.MAX_VALUE);
            return new ServerCall.Listener<>() {
                boolean flooding;

                @Override
                public void onMessage(StringValue message) {
                    flooding = message.getValue().equals("flood");
                    call.sendMessage(StringValue.of(name + " " + message.getValue()));
                    onReady();
                }

                @Override
                public void onReady() {
                    while (flooding && call.isReady()) {
                        flooded.incrementAndGet();
                        call.sendMessage(StringValue.of("x".repeat(100_000)));
                    }
                }

                @Override
                public void onHalfClose() {
                    Metadata trailers = new Metadata();
                    trailers.put(FORWARDED_FOR, headers.get(FORWARDED_FOR));
                    call.close(Status.OK, trailers);
                }

                @Override
                public void onCancel() {
                    cancelled.incrementAndGet();
                }
            };
        };
    }

    private Backend pod(String name, int streamsPerConnection) throws IOException {
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress(Rig.LOOPBACK, 0))
                .maxConcurrentCallsPerConnection(streamsPerConnection)
                .addService(ServerServiceDefinition.builder("test.Echo")
                        .addMethod(TALK, echo(name))
                        .build())
                .addService(new HealthStatusManager().getHealthService())
                .addService(ProtoReflectionServiceV1.newInstance())
                .build()
                .start();
        rig.closing(server::shutdownNow);
        servers.put(name, server);
        return new Backend(name, "node-" + name, new InetSocketAddress(Rig.LOOPBACK, server.getPort()));
    }

    private Backend pod(String name) throws IOException {
        return pod(name, 100);
    }

    private ManagedChannel channel(InetSocketAddress address) {
        ManagedChannel channel = NettyChannelBuilder.forAddress(address)
                .usePlaintext()
                .flowControlWindow(1 << 20)
                .build();
        rig.closing(channel::shutdownNow);
        return channel;
    }

    private static final class Talk extends ClientCall.Listener<StringValue> {
        final ClientCall<StringValue, StringValue> call;
        final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

        Talk(ManagedChannel channel) {
            this(channel, new Metadata());
        }

        Talk(ManagedChannel channel, Metadata headers) {
            call = channel.newCall(TALK, CallOptions.DEFAULT);
            call.start(this, headers);
        }

        Talk say(String text) {
            call.request(1);
            call.sendMessage(StringValue.of(text));
            return this;
        }

        String next() throws InterruptedException {
            return heard.poll(20, SECONDS);
        }

        String end() throws InterruptedException {
            call.halfClose();
            return next();
        }

        @Override
        public void onMessage(StringValue message) {
            heard.add(message.getValue());
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            heard.add(status.getCode() + " " + (status.isOk() ? trailers.get(FORWARDED_FOR) : status.getDescription()));
        }
    }

    @Test
    void callsOnOneConnectionReachEveryPodAndEndWithTrailers() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, pod("a"), pod("b"), pod("c")));
        for (String expected : List.of("a", "b", "c", "a", "b", "c")) {
            Talk talk = new Talk(channel);
            assertThat(List.of(talk.say("1").next(), talk.say("2").next(), talk.end()))
                    .containsExactly(expected + " 1", expected + " 2", "OK 127.0.0.1");
        }
    }

    @Test
    void noTwoClientsShareAConnectionToAPod() throws Exception {
        var address = rig.serve(HTTP, pod("a"));
        for (int i = 0; i < 4; i++) {
            new Talk(channel(address)).say("hi").next();
        }
        assertThat(links).hasSize(4).doesNotHaveDuplicates();
    }

    @Test
    void aLoginKeepsLaterStreamsOnItsConnection() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, pod("a"), pod("b")));
        Metadata login = new Metadata();
        login.put(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER), "Negotiate x");
        assertThat(List.of(
                        new Talk(channel, login).say("1").next(),
                        new Talk(channel).say("2").next()))
                .containsExactly("a 1", "a 2");
        assertThat(links).containsOnly(links.getFirst());
    }

    @Test
    void messagesLargerThanAnyWindowGoThrough() throws Exception {
        String large = "x".repeat(3 << 20);
        assertThat(new Talk(channel(rig.serve(HTTP, pod("a")))).say(large).next())
                .hasSize(large.length() + 2);
    }

    @Test
    void aStalledStreamSlowsItsPodAndNoOtherStream() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, pod("a")));
        Talk stalled = new Talk(channel).say("flood");
        eventually(() -> assertThat(rig.balancer().bufferedBytes()).isPositive());
        for (int i = 0; i < 20; i++) {
            assertThat(new Talk(channel).say("hello").next()).isEqualTo("a hello");
        }
        assertThat(flooded).hasValueLessThan(30);
        stalled.call.request(100);
        eventually(() -> assertThat(stalled.heard).hasSize(101));
    }

    @Test
    void aPodThatTakesFewStreamsPerConnectionGetsMoreConnections() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, pod("a", 2)));
        for (Talk talk :
                Stream.generate(() -> new Talk(channel).say("hi")).limit(7).toList()) {
            assertThat(talk.next()).isEqualTo("a hi");
        }
    }

    @Test
    void theLimitCountsCallsAndACancelledOneMakesWay() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, policy("max-concurrency", "1"), pod("a")));
        Talk first = new Talk(channel).say("1");
        first.next();
        String large = "x".repeat(500_000);
        Talk second = new Talk(channel).say(large);
        rig.awaitQueued(1);
        first.call.cancel("enough", null);
        assertThat(second.next()).isEqualTo("a " + large);
        eventually(() -> assertThat(cancelled).hasValue(1));
    }

    @Test
    void aRejectionIsUnavailableWithTheCause() throws Exception {
        assertThat(new Talk(channel(rig.serve(HTTP))).say("hi").next())
                .isEqualTo("UNAVAILABLE Fairlead: the Service has no ready pod");
    }

    @Test
    void podsThatRefuseOrSpeakOnlyHttp1AreSkipped() throws Exception {
        Backend old =
                rig.pod("b", pod -> pod.send("HTTP/1.1 400 Bad Request||")).backend();
        ManagedChannel channel = channel(rig.serve(HTTP, rig.closedPod("a"), old, pod("c")));
        assertThat(new Talk(channel).say("hi").next()).isEqualTo("c hi");
        assertThat(rig.events).contains("b on node-b is unreachable: it does not speak HTTP/2 in clear text");
    }

    @Test
    void aPodThatShutsDownFinishesItsCallsAndOneThatDiesFailsThem() throws Exception {
        ManagedChannel channel = channel(rig.serve(HTTP, pod("a"), pod("b"), pod("c")));
        Talk onA = new Talk(channel).say("1");
        onA.next();
        Talk onB = new Talk(channel).say("1");
        onB.next();
        servers.get("a").shutdown();
        servers.get("b").shutdownNow();
        assertThat(List.of(onA.say("2").next(), onA.end())).containsExactly("a 2", "OK 127.0.0.1");
        assertThat(onB.next()).matches("(?s)(INTERNAL|CANCELLED|UNAVAILABLE) .*");
        eventually(() -> assertThat(new Talk(channel).say("3").next()).isEqualTo("c 3"));
    }

    @Test
    void drainingLetsACallFinishAndThenEndsTheConnection() throws Exception {
        Talk talk = new Talk(channel(rig.serve(HTTP, pod("a")))).say("1");
        talk.next();
        assertThat(rig.balancer().drain(Duration.ofMillis(100))).isPositive();
        assertThat(List.of(talk.say("2").next(), talk.end())).containsExactly("a 2", "OK 127.0.0.1");
        assertThat(rig.balancer().drain(Duration.ofSeconds(20))).isZero();
    }

    @Test
    void grpcurlFindsAServiceByReflectionAndCallsIt() throws Exception {
        var address = rig.serve(HTTP, pod("a"), pod("b"));
        assertThat(Programs.run(
                        "grpcurl", "-plaintext", "127.0.0.1:" + address.getPort(), "grpc.health.v1.Health/Check"))
                .contains("SERVING");
        assertThat(rig.report().pods()).allMatch(pod -> pod.served() > 0);
    }

    @Test
    void curlGetsPlainStatusesOverHttp2() throws Exception {
        String url = "http://127.0.0.1:" + rig.serve(HTTP, pod("a")).getPort();
        String[] curl = {
            "curl",
            "-s",
            "--noproxy",
            "*",
            "--http2-prior-knowledge",
            "-o",
            "/dev/null",
            "-w",
            "%{http_version} %{http_code}",
            url
        };
        assertThat(Programs.run(curl)).as("a gRPC server's answer to a GET").matches("2 4\\d\\d");
        rig.serve(HTTP);
        assertThat(Programs.run(curl)).isEqualTo("2 503");
    }

    @Test
    void aStreamIsCountedAndTimedOnceThoughItEndsInTrailers() throws Exception {
        Talk talk = new Talk(channel(rig.serve(HTTP, pod("a"))));
        assertThat(talk.say("hello").next()).isEqualTo("a hello");
        talk.call.halfClose();
        assertThat(talk.next()).startsWith("OK");
        Meter.Reading traffic = rig.report().traffic();
        assertThat(traffic.responses()).containsExactly(1L, 0L, 0L, 0L);
        assertThat(traffic.latencies().stream().mapToLong(count -> count).sum()).isOne();
        assertThat(traffic.bytesToClients()).isEqualTo(traffic.bytesFromClients() + "a ".length());
    }
}
