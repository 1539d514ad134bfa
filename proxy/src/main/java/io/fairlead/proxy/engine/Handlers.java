package io.fairlead.proxy.engine;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.codec.DecoderException;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameStreamException;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What all handlers share. */
final class Handlers {
    /** For a bootstrap, which insists on a handler before the real ones are known. */
    static final ChannelHandler NOTHING = new ChannelInitializer<>() {
        @Override
        protected void initChannel(Channel channel) {}
    };

    private static final Logger log = LoggerFactory.getLogger(Balancer.class);

    /** A user event that asks an HTTP connection to end after the requests under way. */
    enum Event {
        DRAIN
    }

    private Handlers() {}

    /** Broken connections and bad input are the network's daily business. Anything else is a bug. */
    static void logIfUnexpected(Throwable failure) {
        if (!(failure instanceof IOException
                || failure instanceof DecoderException
                || failure instanceof PrematureChannelClosureException
                || failure instanceof Http2Exception
                || failure instanceof Http2FrameStreamException)) {
            log.error("Closing a connection after an unexpected failure", failure);
        }
    }
}
