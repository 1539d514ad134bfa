package io.fairlead.cli.forward;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.http.WebSocket;
import io.fairlead.model.text.Text;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.AbstractChannel;
import io.netty.channel.ChannelConfig;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelMetadata;
import io.netty.channel.ChannelOutboundBuffer;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelConfig;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One TCP connection to a pod, carried by a WebSocket in the protocol {@code v4.channel.k8s.io}. Each message starts
 * with its stream's number, and each stream's first message is the port. There is no half-close.
 */
final class PortForwardChannel extends AbstractChannel {
    static final String PROTOCOL = "v4.channel.k8s.io";

    private static final byte DATA = 0;
    private static final byte ERRORS = 1;
    private static final int PORT_BYTES = 2;
    private static final int LARGEST_MESSAGE = 32 << 10;
    private static final int NORMAL_CLOSURE = 1000;

    private static final Logger LOG = LoggerFactory.getLogger(PortForwardChannel.class);
    private static final ChannelMetadata METADATA = new ChannelMetadata(false);

    private final ChannelConfig config = new DefaultChannelConfig(this);
    private final InetSocketAddress pod;
    private final EventLoop loop;
    private final Duration dialTime;
    private final Runnable onLateRefusal;
    private final ChannelPromise dialled;
    private final int[] portBytesDue = {PORT_BYTES, PORT_BYTES};

    private volatile boolean open = true;
    private @Nullable WebSocket socket;
    private boolean messageAsked = true;
    private boolean podSpoke;
    private boolean readWanted;
    private boolean flushScheduled;

    /** The node reports a failed dial but no success, so {@code dialTime} without a complaint counts as one. */
    PortForwardChannel(InetSocketAddress pod, EventLoop loop, Duration dialTime, Runnable onLateRefusal) {
        super(null);
        this.dialTime = dialTime;
        this.onLateRefusal = onLateRefusal;
        this.pod = pod;
        this.loop = loop;
        dialled = new DefaultChannelPromise(this, loop);
    }

    ChannelFuture dialled() {
        return dialled;
    }

    /** Hands every event to the loop, which alone touches the channel's state. */
    WebSocket.Listener listener() {
        return new WebSocket.Listener() {
            @Override
            public void onOpen(WebSocket opened) {
                onLoop(() -> {
                    socket = opened;
                    if (!open) {
                        doClose();
                    }
                });
            }

            @Override
            public void onMessage(WebSocket from, ByteBuffer message) {
                ByteBuf bytes = Unpooled.copiedBuffer(message);
                onLoop(() -> receive(bytes));
            }

            @Override
            public void onClose(WebSocket from, int code, String reason) {
                fail(new IOException("the node closed the connection"));
            }

            @Override
            public void onError(WebSocket from, Throwable failure) {
                fail(failure);
            }
        };
    }

    /** May be called from any thread. */
    void fail(Throwable cause) {
        onLoop(() -> {
            dialled.tryFailure(cause);
            var _ = close();
        });
    }

    private void onLoop(Runnable task) {
        try {
            loop.execute(task);
        } catch (RejectedExecutionException stopped) {
            // The command is ending, and its connections with it.
        }
    }

    void failUnlessDialled(Throwable cause) {
        if (dialled.tryFailure(cause)) {
            var _ = close();
        }
    }

    private void receive(ByteBuf message) {
        messageAsked = false;
        try {
            byte stream = message.isReadable() ? message.readByte() : -1;
            if (open && (stream == DATA || stream == ERRORS)) {
                skipPort(stream, message);
                if (message.isReadable()) {
                    deliver(stream, message);
                }
            }
        } finally {
            message.release();
        }
        askForMessage();
    }

    private void skipPort(byte stream, ByteBuf message) {
        int skipped = Math.min(portBytesDue[stream], message.readableBytes());
        message.skipBytes(skipped);
        portBytesDue[stream] -= skipped;
        if (skipped > 0 && portBytesDue[DATA] + portBytesDue[ERRORS] == 0) {
            var _ = loop.schedule(() -> dialled.trySuccess(), dialTime.toMillis(), MILLISECONDS);
        }
    }

    private void deliver(byte stream, ByteBuf payload) {
        if (stream == DATA) {
            podSpoke = true;
            dialled.trySuccess();
            readWanted = false;
            pipeline().fireChannelRead(payload.retain()).fireChannelReadComplete();
            return;
        }
        String complaint = Text.oneLine(payload.toString(UTF_8), 500);
        if (!dialled.tryFailure(new IOException(complaint))) {
            LOG.warn("Lost a connection to pod {}: {}", pod.getHostString(), complaint);
            if (!podSpoke) {
                onLateRefusal.run();
            }
        }
        var _ = close();
    }

    /** One message at a time, so that a slow reader holds the pod back. */
    private void askForMessage() {
        if (socket != null && !messageAsked && (readWanted || !open || !dialled.isDone())) {
            messageAsked = true;
            socket.request();
        }
    }

    @Override
    protected void doBeginRead() {
        readWanted = true;
        askForMessage();
    }

    @Override
    protected void doWrite(ChannelOutboundBuffer waiting) throws IOException {
        WebSocket out = requireNonNull(socket);
        // The JDK's WebSocket takes one message at a time, and fabric8 does not say when it has gone.
        while (out.queueSize() == 0 && waiting.current() instanceof ByteBuf bytes) {
            int length = Math.min(bytes.readableBytes(), LARGEST_MESSAGE);
            ByteBuffer message = ByteBuffer.allocate(1 + length).put(DATA);
            bytes.getBytes(bytes.readerIndex(), message);
            if (length > 0 && !out.send(message.flip())) {
                throw new IOException("the connection to the API server is broken");
            }
            if (length == bytes.readableBytes()) {
                waiting.remove();
            } else {
                waiting.removeBytes(length);
            }
        }
        if (!waiting.isEmpty() && !flushScheduled) {
            flushScheduled = true;
            var _ = loop.schedule(this::flushAgain, 1, MILLISECONDS);
        }
    }

    private void flushAgain() {
        flushScheduled = false;
        ((StreamUnsafe) unsafe()).writeWhatIsFlushed();
    }

    @Override
    protected void doClose() {
        open = false;
        if (socket != null) {
            socket.sendClose(NORMAL_CLOSURE, "");
            askForMessage();
        }
    }

    @Override
    protected void doDisconnect() {
        doClose();
    }

    @Override
    protected void doBind(SocketAddress local) {
        throw new UnsupportedOperationException();
    }

    @Override
    protected AbstractUnsafe newUnsafe() {
        return new StreamUnsafe();
    }

    private final class StreamUnsafe extends AbstractUnsafe {
        @Override
        public void connect(SocketAddress remote, SocketAddress local, ChannelPromise promise) {
            promise.setFailure(new UnsupportedOperationException());
        }

        void writeWhatIsFlushed() {
            flush0();
        }
    }

    @Override
    protected boolean isCompatible(EventLoop any) {
        return true;
    }

    @Override
    protected SocketAddress localAddress0() {
        return new InetSocketAddress(0);
    }

    @Override
    protected SocketAddress remoteAddress0() {
        return pod;
    }

    @Override
    public ChannelConfig config() {
        return config;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public boolean isActive() {
        return open;
    }

    @Override
    public ChannelMetadata metadata() {
        return METADATA;
    }
}
