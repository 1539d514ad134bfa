package io.fairlead.proxy.core;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.epoll.Native;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import java.lang.reflect.Method;

/**
 * Keeps a half-closed socket writable. Netty 4.2.21 takes a socket out of the epoll set when it waits for nothing,
 * and then fails to put it back for a write that has to wait. The edge-triggered flag keeps it in the set at no cost,
 * as there is nothing left to read. {@code OverloadTest.aSlowClientSlowsThePodEvenAfterAHalfClose} fails without it.
 */
@ChannelHandler.Sharable
final class HalfCloseGuard extends ChannelInboundHandlerAdapter {
    static final HalfCloseGuard INSTANCE = new HalfCloseGuard();

    private final Method setFlag;

    private HalfCloseGuard() {
        try {
            setFlag = Class.forName("io.netty.channel.epoll.AbstractEpollChannel")
                    .getDeclaredMethod("setFlag", int.class);
            setFlag.setAccessible(true);
        } catch (ReflectiveOperationException changed) {
            throw new LinkageError("Netty has changed; see whether HalfCloseGuard is still needed", changed);
        }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) throws ReflectiveOperationException {
        if (event instanceof ChannelInputShutdownEvent && context.channel().isOpen()) {
            setFlag.invoke(context.channel(), Native.EPOLLET);
        }
        context.fireUserEventTriggered(event);
    }
}
