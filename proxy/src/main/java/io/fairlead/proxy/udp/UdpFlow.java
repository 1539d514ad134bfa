package io.fairlead.proxy.udp;

import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.Dispatch;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.Pipe;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.core.Watchdog;
import io.fairlead.proxy.schedule.BriefFlows;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Target;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The datagrams between one client and its pod. What cannot be sent at once is dropped, as a network would. */
final class UdpFlow implements Dispatch.Caller<Channel> {
    /** What a flow may keep while it waits for a pod, and what it remembers in case the pod's port is closed. */
    private static final int KEPT_BYTES = 4096;

    private sealed interface State {
        record Waiting() implements State {}

        /** {@code used} once a datagram has been sent to this pod. */
        record Linked(Channel pod, boolean used) implements State {}

        record Closed() implements State {}
    }

    private final LiveService service;
    private final Channel listener;
    private final InetSocketAddress source;
    private final @Nullable InetSocketAddress relay;
    private final BriefFlows<UdpFlow> brief;
    private final Runnable onClose;
    private final Dispatch<Channel> dispatch;
    private final Watchdog watchdog;
    private final List<ByteBuf> waiting = new ArrayList<>(1);
    private @Nullable Target target;
    private byte @Nullable [] onlyDatagram;
    private State state = new State.Waiting();
    private long sent;
    private long received;

    /** With a {@code relay}, the flow goes to that balancer instead of a pod. */
    UdpFlow(
            LiveService service,
            String port,
            Channel listener,
            InetSocketAddress source,
            @Nullable InetSocketAddress relay,
            BriefFlows<UdpFlow> brief,
            Runnable onClose) {
        this.brief = brief;
        this.service = service;
        this.listener = listener;
        this.source = source;
        this.relay = relay;
        this.onClose = onClose;
        dispatch = new Dispatch<>(service, port, source.getAddress(), listener.eventLoop(), this, Channel::close);
        watchdog = new Watchdog(listener.eventLoop(), this::close);
    }

    void start(ByteBuf first) {
        waiting.add(first);
        if (relay == null) {
            dispatch.start();
        } else {
            Future<Channel> opened = open(relay);
            opened.addListener(_ -> {
                if (!opened.isSuccess()) {
                    close();
                } else if (state instanceof State.Closed) {
                    opened.getNow().close();
                } else {
                    connected(opened.getNow());
                }
            });
        }
        if (dispatch.waiting()) {
            waiting.clear();
            keep(first);
        }
    }

    boolean stillLeadsTo(@Nullable InetSocketAddress currentRelay) {
        return Objects.equals(relay, currentRelay) && (target == null || target.inUse());
    }

    void send(ByteBuf datagram) {
        switch (state) {
            case State.Waiting() -> keep(datagram);
            case State.Closed() -> datagram.release();
            case State.Linked(Channel pod, boolean used) -> {
                onlyDatagram = used || datagram.readableBytes() > KEPT_BYTES ? null : ByteBufUtil.getBytes(datagram);
                state = used ? state : new State.Linked(pod, true);
                brief.count(this, ++sent, received);
                service.meter.bytesFromClients.add(datagram.readableBytes());
                write(pod, datagram);
            }
        }
    }

    /** As a copy, since the buffer that it was read into has room for the largest datagram. */
    private void keep(ByteBuf datagram) {
        if (waiting.stream().mapToInt(Pipe::cost).sum() + datagram.readableBytes() <= KEPT_BYTES) {
            waiting.add(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(datagram)));
        }
        datagram.release();
    }

    private void write(Channel to, Object datagram) {
        // Under a limit, a silent flow keeps another from its pod.
        boolean lasting = sent > 2 && received > 0 && !service.options().limited();
        watchdog.expireIn(lasting ? service.timeouts.udpStreamIdle() : service.timeouts.udpIdle());
        if (to.isWritable()) {
            to.writeAndFlush(datagram, to.voidPromise());
        } else {
            ReferenceCountUtil.release(datagram);
        }
    }

    void close() {
        State last = state;
        if (last instanceof State.Closed) {
            return;
        }
        state = new State.Closed();
        if (last instanceof State.Linked linked) {
            linked.pod().close();
        }
        watchdog.stop();
        brief.remove(this);
        waiting.forEach(ByteBuf::release);
        waiting.clear();
        dispatch.finish();
        onClose.run();
    }

    @Override
    public Future<Channel> connect(Target chosen, Duration timeout) {
        target = chosen;
        return open(chosen.backend.address());
    }

    private Future<Channel> open(InetSocketAddress address) {
        ChannelFuture opened =
                Transport.datagrams(listener.eventLoop(), new Replies()).connect(address);
        return Transport.after(opened, listener.eventLoop(), opened::channel);
    }

    @Override
    public void connected(Channel channel) {
        state = new State.Linked(channel, false);
        watchdog.expireIn(service.timeouts.udpIdle());
        List<ByteBuf> kept = List.copyOf(waiting);
        waiting.clear();
        kept.forEach(this::send);
    }

    @Override
    public void rejected(Rejection why) {
        close();
    }

    /** An ICMP error came back. If one datagram was sent, that is the one it refused, and another pod may have it. */
    private void bounced(Channel channel, Throwable failure) {
        if (!(state instanceof State.Linked linked && linked.pod() == channel)) {
            return;
        }
        if (target == null) {
            close();
            return;
        }
        channel.close();
        state = new State.Waiting();
        if (onlyDatagram != null) {
            waiting.add(Unpooled.wrappedBuffer(onlyDatagram));
        }
        Target failed = target;
        target = null;
        dispatch.tryAnother(failed, failure);
    }

    private final class Replies extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            onlyDatagram = null;
            if (state instanceof State.Linked) {
                brief.count(UdpFlow.this, sent, ++received);
            }
            ByteBuf reply = ((DatagramPacket) message).content();
            service.meter.bytesToClients.add(reply.readableBytes());
            write(listener, new DatagramPacket(reply, source));
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
            ConnectionHandler.logIfUnexpected(failure);
            bounced(context.channel(), failure);
        }
    }
}
