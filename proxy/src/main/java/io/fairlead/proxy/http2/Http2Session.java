package io.fairlead.proxy.http2;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.AsciiString;
import io.netty.util.NetUtil;
import java.time.Duration;

/** One HTTP/2 client. Each of its streams is balanced by itself. */
public final class Http2Session extends ConnectionHandler {
    private static final int UNWRITABLE_BYTES = Transport.PAUSED_CLIENT_BYTES;

    private final Client client;
    private final Http2Pool pool;
    private final AsciiString clientAddress;
    private final Http2Codec codec = Http2Codec.toClient(new Streams());
    private boolean leaving;

    public Http2Session(Client client) {
        this.client = client;
        pool = new Http2Pool(client);
        clientAddress = new AsciiString(NetUtil.toAddressString(client.source.getAddress()));
    }

    public void start() {
        client.channel.pipeline().addLast(codec, this);
        expireIn(client.timeouts.requestHead());
    }

    private boolean idle() {
        return codec.connection().numActiveStreams() == 0;
    }

    private final class Streams implements Http2Codec.Owner {
        @Override
        public void begun(Http2Stream stream, Http2Headers headers, boolean last) {
            new Http2Exchange(client, pool, codec, stream).start(headers, last, clientAddress);
            if (client.draining()) {
                // Later, so that the streams that came with this one count among those that will be answered.
                client.loop.execute(Http2Session.this::drain);
            }
        }

        @Override
        public void unreadable(Throwable failure) {
            client.service.count(Blame.forUnreadable(failure));
        }

        @Override
        public void streamClosed() {
            if (idle()) {
                expireIn(leaving ? Duration.ofSeconds(1) : client.timeouts.clientSilence());
            }
        }
    }

    @Override
    protected void drain() {
        if (!leaving) {
            leaving = true;
            codec.sayGoodbye();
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
        if (idle()) {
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
