package io.fairlead.proxy.relay;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.ProxyHeader;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.tcp.Splice;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.codec.haproxy.HAProxyProtocolVersion;
import io.netty.util.ReferenceCountUtil;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;

/**
 * Offers a client to each relay in turn. It stops reading until it is known who serves the client, and keeps what
 * the transport delivers all the same.
 */
public final class Handover extends ConnectionHandler {
    /** A busy relay's kernel answers as fast as an idle one's, but its acceptance may be slow. */
    private static final Duration ACCEPTANCE = Duration.ofSeconds(5);

    private final Client client;
    private final RelayWatch relayWatch;
    private final Iterator<InetSocketAddress> untried;
    private final Runnable serveHere;
    private final Queue<Object> held = new ArrayDeque<>();
    private boolean inputEnded;

    /** {@code serveHere} runs if no relay takes the client. */
    public Handover(Client client, RelayWatch relayWatch, Runnable serveHere) {
        this.client = client;
        this.relayWatch = relayWatch;
        this.serveHere = serveHere;
        untried = relayWatch.of(client.service).iterator();
    }

    public void start() {
        client.channel.config().setAutoRead(false);
        client.channel.pipeline().addLast(this);
        offer();
    }

    private void offer() {
        if (!client.channel.isActive()) {
            return;
        }
        if (!untried.hasNext()) {
            release(serveHere);
            return;
        }
        ChannelFuture dialled = relayWatch.dial(untried.next(), client.loop);
        dialled.addListener(_ -> {
            if (dialled.isSuccess()) {
                ProxyHeader.write(
                        client, dialled.channel(), HAProxyProtocolVersion.V2, List.of(RelayIntake.destination(client)));
                Offer offer = new Offer();
                dialled.channel().pipeline().addLast(offer);
                offer.expireIn(ACCEPTANCE);
            } else {
                offer();
            }
        });
    }

    /** Passes everything on to the handlers that {@code successor} adds behind this one. */
    private void release(Runnable successor) {
        ChannelHandlerContext context = client.channel.pipeline().context(this);
        successor.run();
        client.channel.config().setAutoRead(true);
        while (!held.isEmpty()) {
            context.fireChannelRead(held.remove()).fireChannelReadComplete();
        }
        if (inputEnded) {
            context.fireUserEventTriggered(ChannelInputShutdownEvent.INSTANCE);
        }
        if (!context.isRemoved()) {
            context.pipeline().remove(this);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        held.add(bytes);
    }

    @Override
    protected void inputEnded(ChannelHandlerContext context) {
        inputEnded = true;
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        super.handlerRemoved(context);
        held.forEach(ReferenceCountUtil::release);
        held.clear();
    }

    /** Waits for the byte by which the relay accepts. Until then the client can still go elsewhere. */
    private final class Offer extends ConnectionHandler {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            if (!client.channel.isActive()) {
                ReferenceCountUtil.release(bytes);
                Transport.abort(context.channel());
                return;
            }
            release(() -> new Splice(client, () -> {}).join(context.channel()));
            context.fireChannelRead(((ByteBuf) bytes).skipBytes(1)).pipeline().remove(this);
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            offer();
        }
    }
}
