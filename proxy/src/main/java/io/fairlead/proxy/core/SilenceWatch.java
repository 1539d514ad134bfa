package io.fairlead.proxy.core;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.epoll.EpollTcpInfo;
import java.net.SocketTimeoutException;

/**
 * Notices that the other end has vanished while bytes are on their way to it, when no dial would fail and keepalive
 * does not probe. A slow end's kernel still acknowledges what it is sent; a vanished one's does not. Only epoll shows
 * that.
 */
public final class SilenceWatch extends ChannelOutboundHandlerAdapter {
    private static final long CHECK_INTERVAL_MS = 250;
    /** After a stall of 1 s, the retransmission that gets through may come at 1.4 s. */
    private static final int CHECKS_TO_SKIP = 8;

    private static final int CHECKS_TO_CLOSE = 60;
    private static final long SLOW_CHECK_INTERVAL_MS = 10_000;
    private static final long LONGEST_SILENCE_MS = 40_000;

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

    /** For any connection. TCP_USER_TIMEOUT would do this, but also ends one whose reader has only paused. */
    static void addSlow(Channel channel) {
        if (channel instanceof EpollSocketChannel socket) {
            Runnable check = () -> {
                EpollTcpInfo tcp = socket.tcpInfo();
                // An end that has stopped reading is sent only window probes, of which one may be lost.
                if ((tcp.retransmits() > 0 || tcp.probes() > 1) && tcp.lastAckRecv() >= LONGEST_SILENCE_MS) {
                    socket.pipeline().fireExceptionCaught(new SocketTimeoutException());
                }
            };
            var checks = socket.eventLoop()
                    .scheduleAtFixedRate(check, LONGEST_SILENCE_MS, SLOW_CHECK_INTERVAL_MS, MILLISECONDS);
            socket.closeFuture().addListener(_ -> checks.cancel(false));
        }
    }

    /** For an HTTP link, whose client would send its later requests to the same pod if that were not skipped. */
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
            service.foundUnreachable(
                    target, new SocketTimeoutException("no answer on an open connection"), channel.eventLoop());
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
