package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.netty.bootstrap.ChannelFactory;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.netty.handler.codec.http.websocketx.BinaryWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketServerProtocolHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the one endpoint of each node's kubelet that port-forward uses, so that the real API server has
 * something to pass a WebSocket to. Like containerd, it dials localhost inside the pod, and when one direction ends
 * it tells nobody until the other has ended too, or a second has passed.
 */
public final class PortForwardStandIn implements AutoCloseable {
    private static final int KUBELET_PORT = 10250;
    private static final int DATA = 0;
    private static final int ERRORS = 1;
    private static final Duration WAIT_FOR_OTHER_DIRECTION = Duration.ofSeconds(1);

    private final EventLoopGroup loops = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final AtomicInteger open = new AtomicInteger();
    private final Lab lab;
    private volatile Duration refusalDelay = Duration.ZERO;
    private volatile CompletableFuture<Boolean> lateClosesAllowed = CompletableFuture.completedFuture(true);

    public PortForwardStandIn(Lab lab) {
        this.lab = lab;
        SslContext tls = Io.get(PortForwardStandIn::tls);
        for (Host node : lab.nodes) {
            ServerSocketChannel socket = node.call(ServerSocketChannel::open);
            ChannelFactory<ServerChannel> onNode = () -> new NioServerSocketChannel(socket);
            new ServerBootstrap()
                    .group(loops)
                    .channelFactory(onNode)
                    .option(ChannelOption.SO_REUSEADDR, true)
                    .childHandler(new ChannelInitializer<>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline()
                                    .addLast(
                                            tls.newHandler(channel.alloc()),
                                            new HttpServerCodec(),
                                            new HttpObjectAggregator(8192),
                                            new WebSocketServerProtocolHandler(
                                                    "/portForward", "v4.channel.k8s.io", false, 1 << 20, false, true),
                                            new Forwarding());
                        }
                    })
                    .bind(KUBELET_PORT)
                    .syncUninterruptibly();
        }
    }

    /** The API server checks no kubelet's certificate unless told to, so its own will do. */
    private static SslContext tls() throws Exception {
        String certificate = ControlPlane.CA_CERTIFICATE.toString();
        var managers = SSLUtils.keyManagers(
                null, certificate, null, certificate.replace(".crt", ".key"), "RSA", "changeit", null, "changeit");
        return SslContextBuilder.forServer(managers[0]).build();
    }

    /** As a runtime does that starts a program to dial. */
    public void refuseOnlyAfter(Duration delay) {
        refusalDelay = delay;
    }

    /** Stretches the wait for the other direction until {@link #releaseLateCloses}. */
    public void holdBackLateCloses() {
        lateClosesAllowed = new CompletableFuture<>();
    }

    public void releaseLateCloses() {
        lateClosesAllowed.complete(true);
    }

    /** The connections to pods that are open now. */
    public int openConnections() {
        return open.get();
    }

    private final class Forwarding extends SimpleChannelInboundHandler<BinaryWebSocketFrame> {
        private final CompletableFuture<Boolean> fromPodEnded = new CompletableFuture<>();
        private final CompletableFuture<Boolean> toPodEnded = new CompletableFuture<>();
        private @Nullable Socket pod;

        @Override
        public void userEventTriggered(ChannelHandlerContext context, Object event) {
            if (!(event instanceof WebSocketServerProtocolHandler.HandshakeComplete handshake)) {
                return;
            }
            QueryStringDecoder uri = new QueryStringDecoder(handshake.requestUri());
            String name = uri.path().substring(uri.path().lastIndexOf('/') + 1);
            int port = Integer.parseInt(
                    requireNonNull(uri.parameters().get("port")).getFirst());
            Channel channel = context.channel();
            byte[] portBytes = {(byte) port, (byte) (port >> 8)};
            // Dialling first keeps a refusal right behind the greeting, however busy the machine is.
            pod = lab.pods.names().contains(name) ? lab.pods.host(name).call(() -> dial(port)) : null;
            var _ = send(channel, DATA, portBytes, 2);
            var _ = send(channel, ERRORS, portBytes, 2);
            Socket connected = pod;
            if (connected == null) {
                byte[] complaint = "error forwarding port %d to pod %s: connection refused"
                        .formatted(port, name)
                        .getBytes(UTF_8);
                Runnable refuse = () ->
                        send(channel, ERRORS, complaint, complaint.length).addListener(ChannelFutureListener.CLOSE);
                var _ = channel.eventLoop().schedule(refuse, refusalDelay.toMillis(), MILLISECONDS);
            } else {
                open.incrementAndGet();
                Thread.ofPlatform().daemon().start(() -> relay(connected, channel));
                var _ = ending().thenRun(() -> hangUp(connected, channel));
            }
        }

        private static @Nullable Socket dial(int port) {
            try {
                return new Socket(InetAddress.getLoopbackAddress(), port);
            } catch (IOException refused) {
                return null;
            }
        }

        private void relay(Socket from, Channel to) {
            byte[] buffer = new byte[16 << 10];
            try {
                for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
                    if (!send(to, DATA, buffer, length).awaitUninterruptibly().isSuccess()) {
                        break;
                    }
                }
            } catch (IOException closed) {
                // By either end.
            }
            fromPodEnded.complete(true);
        }

        private CompletableFuture<?> ending() {
            var waitedInVain = CompletableFuture.anyOf(fromPodEnded, toPodEnded)
                    .thenComposeAsync(
                            _ -> lateClosesAllowed,
                            CompletableFuture.delayedExecutor(WAIT_FOR_OTHER_DIRECTION.toMillis(), MILLISECONDS));
            return CompletableFuture.anyOf(waitedInVain, CompletableFuture.allOf(fromPodEnded, toPodEnded));
        }

        private void hangUp(Socket connected, Channel channel) {
            Io.run(connected::close);
            open.decrementAndGet();
            var _ = channel.close();
        }

        private static ChannelFuture send(Channel channel, int stream, byte[] bytes, int length) {
            return channel.writeAndFlush(
                    new BinaryWebSocketFrame(Unpooled.buffer().writeByte(stream).writeBytes(bytes, 0, length)));
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, BinaryWebSocketFrame frame) {
            ByteBuf content = frame.content();
            if (pod != null && content.readByte() == DATA) {
                try {
                    content.readBytes(pod.getOutputStream(), content.readableBytes());
                } catch (IOException closedByPod) {
                    toPodEnded.complete(true);
                }
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            toPodEnded.complete(true);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            var _ = context.close();
        }
    }

    @Override
    public void close() {
        releaseLateCloses();
        loops.shutdownGracefully(0, 5, SECONDS).syncUninterruptibly();
    }
}
