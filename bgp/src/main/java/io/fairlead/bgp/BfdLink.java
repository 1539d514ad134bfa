package io.fairlead.bgp;

import static java.util.Objects.requireNonNull;

import io.fairlead.bgp.bfd.BfdPacket;
import io.fairlead.bgp.bfd.BfdSession;
import io.fairlead.bgp.bfd.BfdSettings;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.wire.BfdCodec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Runs one router's {@link BfdSession} over UDP. */
final class BfdLink {
    /** RFC 5881 wants one source port from here up, for the whole session. */
    private static final int FIRST_SOURCE_PORT = 49152;

    private static final int BIND_TRIES = 20;

    /**
     * The two addresses of the BGP connection. BFD must use the same, since the router matches the two sessions by them.
     *
     * @param direct whether the router is on the node's own link
     */
    record Ends(InetAddress own, InetAddress router, boolean direct) {}

    final Ends ends;

    private final BfdPorts ports;
    private final List<Integer> candidates;
    private final Channel sender;
    private final BfdSession session;
    private final Alarm alarm;
    private final Runnable onChange;
    private BfdSettings settings;
    private int port;

    /** The peer must have BFD. Throws, with a message for the user, if a port cannot be had. */
    BfdLink(EventLoop loop, BfdPorts ports, Ends ends, PeerSettings peer, Runnable onSilence, Runnable onChange)
            throws IOException {
        this.ports = ports;
        this.ends = ends;
        this.onChange = onChange;
        settings = requireNonNull(peer.bfd());
        candidates = portsFor(peer, ends.direct);
        port = candidates.getFirst();
        sender = bind(loop, peer.dial().address(), ends.own);
        session = new BfdSession(
                ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE),
                settings,
                new Random(),
                this::send,
                onSilence,
                Alarm.nowMs());
        alarm = new Alarm(loop, () -> apply(session::tick));
        try {
            ports.add(this, port);
        } catch (IOException taken) {
            sender.close();
            throw taken;
        }
        candidates.stream().skip(1).forEach(other -> ports.addIfFree(this, other));
        alarm.ringBy(session.dueMs());
    }

    /** Routers differ on when BFD is multihop. The likelier port comes first, and the router's own packets settle it. */
    static List<Integer> portsFor(PeerSettings peer, boolean direct) {
        BfdSettings bfd = peer.bfd();
        if ((bfd != null && bfd.multihop()) || (peer.isInternal() && !direct)) {
            return List.of(BfdPorts.MULTIHOP, BfdPorts.SINGLE_HOP);
        }
        return direct && !peer.isInternal()
                ? List.of(BfdPorts.SINGLE_HOP)
                : List.of(BfdPorts.SINGLE_HOP, BfdPorts.MULTIHOP);
    }

    boolean wasOpenedFor(PeerSettings peer) {
        return candidates.equals(portsFor(peer, ends.direct));
    }

    private static Channel bind(EventLoop loop, Ip router, InetAddress source) throws IOException {
        for (int tries = 1; ; tries++) {
            Channel socket = new EpollDatagramChannel(Sockets.family(router));
            Sockets.markAsRouting(socket, router);
            socket.config().setAutoRead(false);
            loop.register(socket);
            int port = ThreadLocalRandom.current().nextInt(FIRST_SOURCE_PORT, 1 << 16);
            Throwable failure = socket.bind(new InetSocketAddress(source, port)).cause();
            if (failure == null) {
                return socket;
            }
            socket.close();
            if (tries == BIND_TRIES) {
                throw new IOException("Cannot open a port to send from (%s).".formatted(Text.cause(failure)));
            }
        }
    }

    /** A packet that cannot be sent is a lost one, which is what BFD is there to notice. */
    private void send(BfdPacket packet) {
        sender.writeAndFlush(new DatagramPacket(
                BfdCodec.encode(packet, sender.alloc().buffer(24)), new InetSocketAddress(ends.router, port)));
    }

    int leastTtlOn(int listening) {
        return listening == BfdPorts.MULTIHOP ? settings.minimumTtl() : Sockets.HIGHEST_TTL;
    }

    void received(BfdPacket packet, int arrivedOn) {
        // Anyone can forge a multihop packet, so one that does not know the session's number cannot end it.
        if (state() == BfdState.Up && (arrivedOn != port || (isMultihop() && packet.receiver() == 0))) {
            return;
        }
        port = arrivedOn;
        apply(now -> session.received(packet, now));
    }

    /** With null it only keeps the router's end from failing. */
    void change(@Nullable BfdSettings wanted) {
        BfdSettings next = wanted == null ? settings.idling() : wanted;
        if (!next.equals(settings)) {
            settings = next;
            ports.adjust();
            apply(now -> session.change(next, now));
        }
    }

    private void apply(LongConsumer event) {
        BfdState before = session.state();
        event.accept(Alarm.nowMs());
        alarm.ringBy(session.dueMs());
        if (session.state() != before) {
            onChange.run();
        }
    }

    BfdState state() {
        return session.state();
    }

    boolean isMultihop() {
        return port == BfdPorts.MULTIHOP;
    }

    void suspend(int seconds) {
        session.suspend(seconds);
        close();
    }

    void turnOff() {
        session.turnOff();
        close();
    }

    /** With no word to the router. */
    void close() {
        alarm.cancel();
        ports.remove(this);
        sender.close();
    }
}
