package io.fairlead.proxy.http;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import java.net.SocketTimeoutException;

/**
 * Notices that a pod has vanished behind an open connection, where no dial would fail. A slow pod's kernel still
 * acknowledges what it is sent; a vanished one's does not. Only epoll shows that.
 */
public final class SilenceWatch extends ChannelOutboundHandlerAdapter {
    private static final long CHECK_INTERVAL_MS = 250;
    private static final int CHECKS_TO_SKIP = 2;
    private static final int CHECKS_TO_CLOSE = 12;

    private final EpollSocketChannel channel;
    private final LiveService service;
    private final Target target;
    private boolean watching;
    private int silentChecks;

    private SilenceWatch(EpollSocketChannel channel, LiveService service, Target target) {
        this.channel = channel;
        this.service = service;
        this.target = target;
    }

    public static void add(Channel channel, LiveService service, Target target) {
        if (channel instanceof EpollSocketChannel socket) {
            channel.pipeline().addLast(new SilenceWatch(socket, service, target));
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        if (!watching) {
            checkLater();
        }
        context.flush();
    }

    private void checkLater() {
        watching = true;
        channel.eventLoop().schedule(this::check, CHECK_INTERVAL_MS, MILLISECONDS);
    }

    private void check() {
        watching = false;
        if (!channel.isActive()) {
            return;
        }
        EpollTcpInfo tcp = channel.tcpInfo();
        boolean unacknowledged = tcp.unacked() > 0;
        silentChecks = unacknowledged && tcp.lastAckRecv() >= CHECK_INTERVAL_MS ? silentChecks + 1 : 0;
        if (silentChecks >= CHECKS_TO_SKIP && tcp.retransmits() > 0) {
            service.foundUnreachable(target, "no answer on an open connection", channel.eventLoop());
            if (silentChecks >= CHECKS_TO_CLOSE) {
                channel.pipeline().fireExceptionCaught(new SocketTimeoutException());
                return;
            }
        }
        if (unacknowledged) {
            checkLater();
        }
    }
}
