package io.fairlead.proxy.http1;

import io.fairlead.proxy.core.Blame;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.SilenceWatch;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.DuplexChannel;
import io.netty.handler.codec.http.HttpObject;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One client's HTTP/1 connection to a pod, which carries one exchange at a time. */
final class Http1Link extends ConnectionHandler {
    /** Shorter than most servers keep idle connections, so that a request seldom crosses the pod's close. */
    private static final Duration KEPT_IDLE = Duration.ofSeconds(1);

    /** A close that crossed a request arrives within this time, even through a stall. */
    private static final Duration CROSSING = Duration.ofSeconds(2);

    final Channel channel;
    final Target target;
    final Client client;
    private final Http1Pool pool;
    private final Http1Codecs.ResponseDecoder decoder = new Http1Codecs.ResponseDecoder();
    private final Http1Codecs.RequestEncoder encoder = new Http1Codecs.RequestEncoder();
    private final ChannelFutureListener onClientGone = _ -> closeIfIdle();

    private @Nullable Http1Exchange exchange;
    private @Nullable Runnable onLoginLost;
    private boolean abandoned;
    private boolean reused;
    private long takenNanos;

    Http1Link(Channel channel, Target target, Http1Pool pool, Client client) {
        this.channel = channel;
        this.target = target;
        this.pool = pool;
        this.client = client;
        Transport.freePortOnClose(channel);
        SilenceWatch.add(channel, client.service, target);
        channel.pipeline().addLast(decoder, encoder, this);
        if (client.channel.isOpen()) {
            client.channel.closeFuture().addListener(onClientGone);
        }
    }

    /** Whether each end learns late of the other's close, as through a port-forward. */
    boolean closesLate() {
        return !(channel instanceof DuplexChannel);
    }

    /** Whether the pod may have closed it after an earlier response, and never seen the present request. */
    boolean mayBeStale() {
        return reused && (closesLate() || System.nanoTime() - takenNanos < CROSSING.toNanos());
    }

    /** From now on it stays open for as long as its client does, and out of the pool. */
    void holdLogin(Runnable onLost) {
        onLoginLost = onLost;
    }

    void carry(Http1Exchange next, boolean head) {
        exchange = next;
        decoder.answersHead = head;
        takenNanos = System.nanoTime();
    }

    void release(boolean reusable) {
        exchange = null;
        reused = true;
        // Bytes beyond the response would be taken for the answer to the next request.
        boolean sound = reusable && channel.isActive() && client.channel.isActive() && !decoder.hasUnreadBytes();
        if (!sound || (onLoginLost == null && !target.inUse())) {
            channel.close();
        } else if (onLoginLost == null) {
            expireIn(KEPT_IDLE);
            pool.add(this);
        }
    }

    private void closeIfIdle() {
        if (exchange == null) {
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
        if (abandoned || (exchange == null && onLoginLost == null)) {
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
        if (onLoginLost != null) {
            onLoginLost.run();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        super.handlerRemoved(context);
        client.channel.closeFuture().removeListener(onClientGone);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Blame.note(channel, failure);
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
