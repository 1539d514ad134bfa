package io.fairlead.proxy.core;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameStreamException;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last handler of a connection. It closes on a failure and, unless told otherwise, when the input ends. */
public abstract class ConnectionHandler extends ChannelInboundHandlerAdapter {
    private static final Logger log = LoggerFactory.getLogger(ConnectionHandler.class);

    /** A user event. */
    enum Event {
        DRAIN
    }

    /** Broken connections and bad input are the network's daily business. Anything else is a bug. */
    public static void logIfUnexpected(Throwable failure) {
        if (!(failure instanceof IOException
                || failure instanceof DecoderException
                || failure instanceof PrematureChannelClosureException
                || failure instanceof Http2Exception
                || failure instanceof Http2FrameStreamException)) {
            log.error("Closing a connection after an unexpected failure", failure);
        }
    }

    protected void inputEnded(ChannelHandlerContext context) {
        context.close();
    }

    /** Asks an HTTP connection to end after the requests under way. */
    protected void drain() {}

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded(context);
        } else if (event == Event.DRAIN) {
            drain();
        }
        ReferenceCountUtil.release(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        logIfUnexpected(failure);
        context.close();
    }
}
