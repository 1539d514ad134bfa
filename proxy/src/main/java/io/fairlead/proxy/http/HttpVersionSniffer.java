package io.fairlead.proxy.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Watchdog;
import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.util.List;

/** Tells HTTP/2 from HTTP/1 by the first bytes, and makes way for the right session. */
public final class HttpVersionSniffer extends ByteToMessageDecoder {
    private static final byte[] HTTP2_START = "PRI * HTTP/2".getBytes(US_ASCII);

    private final Runnable startHttp1;
    private final Runnable startHttp2;
    private final Watchdog watchdog;

    public HttpVersionSniffer(Client client, Runnable startHttp1, Runnable startHttp2) {
        this.startHttp1 = startHttp1;
        this.startHttp2 = startHttp2;
        watchdog = new Watchdog(client.loop, () -> {
            client.service.count(Rejection.TIMEOUT);
            client.channel.close();
        });
        watchdog.expireIn(client.timeouts().requestHead());
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
        int matched = 0;
        int available = Math.min(in.readableBytes(), HTTP2_START.length);
        while (matched < available && in.getByte(in.readerIndex() + matched) == HTTP2_START[matched]) {
            matched++;
        }
        if (matched == HTTP2_START.length) {
            startHttp2.run();
        } else if (matched < available) {
            startHttp1.run();
        } else {
            return;
        }
        context.pipeline().remove(this);
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            context.close();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        ConnectionHandler.logIfUnexpected(failure);
        context.close();
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        watchdog.stop();
    }
}
