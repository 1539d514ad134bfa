package io.fairlead.proxy.http2;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Limits;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import io.netty.handler.codec.http2.DefaultHttp2WindowUpdateFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamChannel;
import java.time.Duration;

/** One HTTP/2 client. Each of its streams is balanced by itself. */
public final class Http2Session extends ConnectionHandler {
    /** Enough for clients that cancel calls as a matter of course, and far too few for a flood of resets. */
    private static final int RESETS_PER_SECOND = 200;

    private static final int UNWRITABLE_BYTES = Transport.PAUSED_CLIENT_BYTES;

    private final Client client;
    private final Http2Pool pool;

    private int streams;

    private boolean leaving;

    public Http2Session(Client client) {
        this.client = client;
        pool = new Http2Pool(client);
    }

    public void start() {
        Http2FrameCodec codec = Http2FrameCodecBuilder.forServer()
                .initialSettings(settings().maxConcurrentStreams(Limits.STREAMS_PER_CONNECTION))
                .decoderEnforceMaxRstFramesPerWindow(RESETS_PER_SECOND * 10, 10)
                .gracefulShutdownTimeoutMillis(0)
                .build();
        var multiplexer = new Http2MultiplexHandler(new ChannelInitializer<Http2StreamChannel>() {
            @Override
            protected void initChannel(Http2StreamChannel stream) {
                open(stream);
            }
        });
        client.channel.pipeline().addLast(codec, OwnBuffers.INSTANCE, multiplexer, this);
        widenWindow(client.channel);
        expireIn(client.timeouts.requestHead());
    }

    static Http2Settings settings() {
        return new Http2Settings().maxHeaderListSize(Limits.HEADER_BYTES);
    }

    /** Gives the connection room for every stream's window, so that a stalled stream holds up no other. */
    static void widenWindow(Channel connection) {
        connection.writeAndFlush(new DefaultHttp2WindowUpdateFrame(
                2 * Limits.STREAMS_PER_CONNECTION * Http2CodecUtil.DEFAULT_WINDOW_SIZE));
    }

    private void open(Http2StreamChannel stream) {
        streams++;
        stream.closeFuture().addListener(_ -> {
            if (--streams == 0) {
                expireIn(leaving ? Duration.ofSeconds(1) : client.timeouts.clientSilence());
            }
        });
        stream.pipeline().addLast(new Http2Exchange(client, pool, stream));
        if (client.draining()) {
            // Later, so that this stream counts among those that will be answered.
            client.loop.execute(this::drain);
        }
    }

    @Override
    protected void drain() {
        if (!leaving) {
            leaving = true;
            client.channel.writeAndFlush(new DefaultHttp2GoAwayFrame(Http2Error.NO_ERROR));
            expireIn(Duration.ofSeconds(1));
        }
    }

    /** A client that does not read gets no more answers queued for it, such as those to its pings. */
    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        boolean writable = context.channel().isWritable();
        context.channel().config().setAutoRead(writable);
        client.holdForSession(writable || !context.channel().isActive() ? 0 : UNWRITABLE_BYTES);
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        if (streams == 0) {
            context.close();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        super.handlerRemoved(context);
        client.holdForSession(0);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        ConnectionHandler.logIfUnexpected(failure);
        if (Http2CodecUtil.getEmbeddedHttp2Exception(failure) == null) {
            if (Blame.isOwn(failure)) {
                client.service.count(Rejection.BALANCER_FAILED);
            }
            context.close();
        } else {
            // The codec goes on to send the right error, and closes.
            client.service.count(Blame.forUnreadable(failure));
        }
    }
}
