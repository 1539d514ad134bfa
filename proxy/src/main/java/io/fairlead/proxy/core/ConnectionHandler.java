package io.fairlead.proxy.core;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The last handler of a connection. By default it closes on a failure, at its deadline, and when the input ends. */
public abstract class ConnectionHandler extends ChannelInboundHandlerAdapter {
    private static final Logger log = LoggerFactory.getLogger(ConnectionHandler.class);

    private @Nullable Watchdog watchdog;

    /** Broken connections and bad input are the network's daily business. Anything else is a bug. */
    public static void logIfUnexpected(Throwable failure) {
        if (Blame.isOwn(failure)
                || !(failure instanceof IOException
                        || failure instanceof DecoderException
                        || failure instanceof PrematureChannelClosureException
                        || failure instanceof Http2Exception)) {
            log.error("Closing a connection after an unexpected failure", failure);
        }
    }

    /** Moves the deadline, which lasts for as long as this handler is in its pipeline. */
    public void expireIn(Duration delay) {
        requireNonNull(watchdog).expireIn(delay);
    }

    protected void timeOut(ChannelHandlerContext context) {
        context.close();
    }

    protected void inputEnded(ChannelHandlerContext context) {
        context.close();
    }

    /** Asks an HTTP connection to end after the requests under way. */
    protected void drain() {}

    @Override
    public final void handlerAdded(ChannelHandlerContext context) {
        watchdog = new Watchdog(context.executor(), () -> timeOut(context));
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        requireNonNull(watchdog).stop();
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof ChannelInputShutdownEvent) {
            inputEnded(context);
        }
        ReferenceCountUtil.release(event);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        logIfUnexpected(failure);
        Blame.note(context.channel(), failure);
        context.close();
    }
}
