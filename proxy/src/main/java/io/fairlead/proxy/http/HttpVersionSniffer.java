package io.fairlead.proxy.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;

/** Tells HTTP/2 from HTTP/1 by the first bytes, and makes way for the right session. */
public final class HttpVersionSniffer extends ConnectionHandler {
    private static final byte[] HTTP2_START = "PRI * HTTP/2".getBytes(US_ASCII);

    private final Client client;
    private final Runnable startHttp1;
    private final Runnable startHttp2;
    private int matched;

    public HttpVersionSniffer(Client client, Runnable startHttp1, Runnable startHttp2) {
        this.client = client;
        this.startHttp1 = startHttp1;
        this.startHttp2 = startHttp2;
    }

    public void start() {
        client.channel.pipeline().addLast(this);
        expireIn(client.timeouts.requestHead());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        int count = Math.min(bytes.readableBytes(), HTTP2_START.length - matched);
        boolean http2 =
                bytes.slice(bytes.readerIndex(), count).equals(Unpooled.wrappedBuffer(HTTP2_START, matched, count));
        if (http2 && matched + count < HTTP2_START.length) {
            matched += count;
            bytes.release();
            return;
        }
        (http2 ? startHttp2 : startHttp1).run();
        context.pipeline().remove(this);
        if (matched > 0) {
            // What earlier reads brought is known, so it was not kept.
            context.fireChannelRead(Unpooled.copiedBuffer(HTTP2_START, 0, matched));
        }
        context.fireChannelRead(bytes);
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        client.service.count(Rejection.TIMEOUT);
        context.close();
    }
}
