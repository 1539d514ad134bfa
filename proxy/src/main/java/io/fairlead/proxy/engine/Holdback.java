package io.fairlead.proxy.engine;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Stops reading until it is known who serves a connection, and keeps what the transport delivers all the same. */
final class Holdback extends ChannelInboundHandlerAdapter {
    private final Queue<Object> held = new ArrayDeque<>();
    private @Nullable ChannelHandlerContext place;
    private boolean inputEnded;

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        place = context;
        context.channel().config().setAutoRead(false);
    }

    /** Passes everything on to the handlers that have been added behind this one. */
    void release() {
        ChannelHandlerContext context = requireNonNull(place);
        context.channel().config().setAutoRead(true);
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
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        inputEnded |= event instanceof ChannelInputShutdownEvent;
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        context.close();
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        held.forEach(ReferenceCountUtil::release);
        held.clear();
    }
}
