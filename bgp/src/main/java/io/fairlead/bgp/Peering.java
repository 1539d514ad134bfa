package io.fairlead.bgp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.bgp.message.Message;
import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.session.LocalEnd;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Session;
import io.fairlead.bgp.session.Standing;
import io.fairlead.bgp.session.Trouble;
import io.fairlead.bgp.wire.MessageCodec;
import io.fairlead.bgp.wire.ProtocolError;
import io.fairlead.model.text.Text;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.util.concurrent.ScheduledFuture;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one router's {@link Session} over TCP, with BFD beside it. Everything here happens on the engine's thread. */
final class Peering implements Session.Wire {
    private static final Logger LOG = LoggerFactory.getLogger(Peering.class);

    private static final int LOOK_AROUND_SECONDS = 2;

    private final EventLoop loop;
    private final BiConsumer<String, PeerReport> listener;
    private final Dialler dialler;
    private final Session session;
    private final PathWatch path;
    private final Alarm alarm;
    private final ScheduledFuture<?> looking;
    private String name;
    private @Nullable EpollSocketChannel channel;
    private BfdLink.@Nullable Ends ends;
    private PathWatch.@Nullable Wish wished;
    private PeerReport.@Nullable Bfd bfd;
    private @Nullable PeerReport reported;
    private boolean stopped;

    Peering(
            String name,
            PeerSettings settings,
            boolean afterBoot,
            EventLoop loop,
            EventLoop bfdLoop,
            BfdPorts bfdPorts,
            Dialler dialler,
            BiConsumer<String, PeerReport> listener) {
        this.name = name;
        this.loop = loop;
        this.dialler = dialler;
        this.listener = listener;
        session = new Session(settings, afterBoot, this, Alarm.nowMs());
        alarm = new Alarm(loop, () -> apply(session::tick));
        path = new PathWatch(bfdLoop, bfdPorts, found -> later(_ -> bfd = found), () -> later(session::pathFailed));
        looking = loop.scheduleWithFixedDelay(
                () -> apply(_ -> lookAround()), LOOK_AROUND_SECONDS, LOOK_AROUND_SECONDS, SECONDS);
    }

    PeerSettings.Dial dialled() {
        return session.settings().dial();
    }

    void follow(String newName, BgpEngine.Wanted wanted) {
        if (!newName.equals(name) && reported != null) {
            listener.accept(newName, reported);
        }
        name = newName;
        apply(now -> {
            session.setForwarding(wanted.forwarding());
            session.change(wanted.settings(), wanted.mayReconnect(), now);
            session.announce(wanted.routes());
        });
    }

    /** From any thread. */
    private void later(LongConsumer event) {
        loop.execute(() -> apply(event));
    }

    private void apply(LongConsumer event) {
        if (!stopped) {
            event.accept(Alarm.nowMs());
            settle();
        }
    }

    private void settle() {
        if (channel != null && channel.isActive()) {
            channel.flush();
        }
        alarm.ringBy(session.dueMs());
        followWithBfd();
        PeerReport report = new PeerReport(session.standing(), bfd);
        if (!report.equals(reported)) {
            log(report.session(), reported == null ? null : reported.session());
            reported = report;
            listener.accept(name, report);
        }
    }

    private void log(Standing now, @Nullable Standing before) {
        Trouble trouble = now.trouble();
        if (trouble != null && (before == null || !trouble.equals(before.trouble()))) {
            LOG.warn("BGP: {}", trouble.message());
        } else if (now.established() && (before == null || !before.established())) {
            LOG.info("BGP: the session with {} is up, for {}", dialled(), new TreeSet<>(now.families()));
        }
    }

    @Override
    public void dial() {
        PeerSettings.Dial dial = dialled();
        EpollSocketChannel attempt = new EpollSocketChannel(Sockets.family(dial.address()));
        channel = attempt;
        // A failure is told later, because it can come while the session is still asking for the dial.
        loop.register(attempt)
                .addListener(_ -> dialler.dial(
                        attempt,
                        () -> name,
                        dial,
                        () -> connected(attempt, dial),
                        why -> loop.execute(() -> ifCurrent(attempt, now -> session.failedToDial(why, now)))));
    }

    private void connected(EpollSocketChannel attempt, PeerSettings.Dial dial) {
        attempt.pipeline().addLast(new Reader());
        ifCurrent(attempt, now -> {
            try {
                InetAddress own = attempt.localAddress().getAddress();
                LocalEnd local = HostNetwork.localEnd(own, dial);
                ends = new BfdLink.Ends(own, Sockets.scoped(dial.address(), dial.interfaceName()), local.direct());
                session.connected(local, now);
            } catch (IOException failure) {
                session.failedToDial(Trouble.unreachable(dial, Text.cause(failure)), now);
            }
        });
    }

    /** The next hop of the other IP family can vanish while the connection and BFD stay up. */
    private void lookAround() {
        PeerSettings.Dial dial = dialled();
        if (ends != null
                && session.standing().families().stream()
                        .anyMatch(family -> family != dial.address().family())) {
            try {
                session.addressesAre(HostNetwork.localEnd(ends.own(), dial));
            } catch (IOException failure) {
                LOG.debug("BGP: cannot read the node's addresses: {}", Text.cause(failure));
            }
        }
    }

    private void followWithBfd() {
        if (wished != null && !wished.peer().dial().hasRouterOf(dialled())) {
            ends = null;
        }
        PathWatch.Wish wish = new PathWatch.Wish(ends, session.settings(), session.needsBfd(Alarm.nowMs()));
        if (!wish.equals(wished)) {
            wished = wish;
            path.follow(wish);
        }
    }

    private void ifCurrent(Channel source, LongConsumer event) {
        if (source.equals(channel)) {
            apply(event);
        }
    }

    @Override
    public void send(Message message) {
        Channel open = requireNonNull(channel);
        ByteBuf bytes = open.alloc().buffer();
        MessageCodec.encode(message, bytes);
        open.write(bytes);
    }

    @Override
    public long unacknowledgedMs() {
        return channel != null && channel.isActive() ? channel.tcpInfo().lastAckRecv() : Integer.MAX_VALUE;
    }

    @Override
    public void close() {
        Channel last = channel;
        channel = null;
        if (last != null) {
            (last.isActive() ? last.flush() : last).close();
        }
    }

    /** TCP goes first, since some routers take even a BFD session that was turned off for a failure. */
    void stop(@Nullable Notification farewell) {
        stopped = true;
        session.stop(farewell);
        path.stop(farewell == null && session.settings().gracefulRestart());
        alarm.cancel();
        looking.cancel(false);
    }

    private final class Reader extends ByteToMessageDecoder {
        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) {
            ifCurrent(context.channel(), now -> {
                try {
                    Message message;
                    while (context.channel().equals(channel) && (message = MessageCodec.decode(in)) != null) {
                        session.received(message, now);
                    }
                } catch (ProtocolError broken) {
                    session.unreadable(broken.reply, now);
                }
            });
            if (!context.channel().equals(channel)) {
                in.skipBytes(in.readableBytes());
            }
        }

        /** A router that does not read is not read either, so the hold time ends the session before its backlog grows. */
        @Override
        public void channelWritabilityChanged(ChannelHandlerContext context) {
            context.channel().config().setAutoRead(context.channel().isWritable());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) throws Exception {
            super.channelInactive(context);
            ifCurrent(context.channel(), session::closed);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            if (!(failure instanceof IOException)) {
                LOG.error("BGP: a fault in Fairlead ends the session with {}", dialled(), failure);
            }
            context.close();
        }
    }
}
