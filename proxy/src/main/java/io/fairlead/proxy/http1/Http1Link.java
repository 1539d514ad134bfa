package io.fairlead.proxy.http1;

import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.SilenceWatch;
import io.fairlead.proxy.http.HttpRules;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An HTTP/1 connection to a pod, which carries one exchange at a time. */
final class Http1Link extends ConnectionHandler {
    /**
     * Shorter than servers keep idle connections. A request that crossed the pod's close would fail, as few may be
     * sent again.
     */
    private static final Duration KEPT_IDLE = Duration.ofSeconds(1);

    final Channel channel;
    final Target target;
    private final Http1Pool pool;
    private final boolean shareable;
    private final Http1Codecs.ResponseDecoder decoder = new Http1Codecs.ResponseDecoder();
    private final Http1Codecs.RequestEncoder encoder = new Http1Codecs.RequestEncoder();

    private @Nullable Http1Exchange exchange;
    private boolean abandoned;
    private boolean reused;

    Http1Link(Channel channel, Target target, Http1Pool pool, LiveService service) {
        this.channel = channel;
        this.target = target;
        this.pool = pool;
        shareable = HttpRules.sharesLinks(service);

        SilenceWatch.add(channel, service, target);
        channel.pipeline().addLast(decoder, encoder, this);
    }

    /** Whether each end learns late of the other's close, as through a port-forward. */
    boolean closesLate() {
        return !(channel instanceof DuplexChannel);
    }

    /** Whether the pod may have closed it after an earlier response, although it still looks open. */
    boolean mayBeStale() {
        return reused && closesLate();
    }

    void carry(Http1Exchange next, boolean head) {
        exchange = next;
        decoder.answersHead = head;
    }

    void release(boolean reusable) {
        exchange = null;
        // Bytes beyond the response would be taken for the answer to another client's request.
        if (reusable && shareable && channel.isActive() && target.inUse() && !decoder.hasUnreadBytes()) {
            expireIn(KEPT_IDLE);
            reused = true;
            pool.add(this);
        } else {
            channel.close();
        }
    }

    void closeAfter(Duration delay) {
        abandoned = true;
        expireIn(delay);
    }

    /** Leaves the connection to another protocol. The decoder stays, and passes bytes on as they are. */
    void makeWay() {
        exchange = null;
        channel.pipeline().remove(this).remove(encoder);
    }

    @Override
    protected void timeOut(ChannelHandlerContext context) {
        if (exchange == null || abandoned) {
            context.close();
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (exchange != null && message instanceof HttpObject part) {
            exchange.responsePart(part);
        } else {
            ReferenceCountUtil.release(message);
            context.close();
        }
    }

    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        if (exchange != null) {
            exchange.flushResponse();
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        pool.remove(this);
        failExchange();
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {

        // Before the decoder hears of the close, and takes it for the end of a body without a length.
        failExchange();
        super.exceptionCaught(context, failure);
    }

    private void failExchange() {
        if (exchange != null) {
            exchange.linkLost(this);
        }
    }
}
