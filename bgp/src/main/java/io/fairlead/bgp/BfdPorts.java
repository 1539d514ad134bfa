package io.fairlead.bgp;

import io.fairlead.bgp.wire.BfdCodec;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.socket.DatagramPacket;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The two UDP ports on which routers send BFD. Each is open only while a session needs it. */
final class BfdPorts {
    static final int SINGLE_HOP = 3784;
    static final int MULTIHOP = 4784;

    private record Port(Channel socket, List<BfdLink> links) {}

    private final EventLoop loop;
    private final Map<Integer, Port> open = new HashMap<>();

    BfdPorts(EventLoop loop) {
        this.loop = loop;
    }

    /** Throws, with a message for the user, if the port is taken. */
    void add(BfdLink link, int number) throws IOException {
        Port port = open.get(number);
        if (port == null) {
            port = new Port(new EpollDatagramChannel(), new ArrayList<>());
            port.socket.pipeline().addLast(new Reader(number, port.links));
            Sockets.dropBelowTtl(port.socket, link.leastTtlOn(number));
            loop.register(port.socket);
            if (port.socket.bind(new InetSocketAddress(number)).cause() != null) {
                port.socket.close();
                throw new IOException(
                        "Another program on the node has BFD's UDP port %d. Stop that BFD daemon, or do without BFD."
                                .formatted(number));
            }
            open.put(number, port);
        }
        port.links.add(link);
        adjust();
    }

    void addIfFree(BfdLink link, int number) {
        try {
            add(link, number);
        } catch (IOException taken) {
            // The link has its likelier port.
        }
    }

    void remove(BfdLink link) {
        open.values().forEach(port -> port.links.remove(link));
        adjust();
    }

    /** Sessions share a port's filter, so the one that allows the most hops sets it. */
    void adjust() {
        Map.copyOf(open)
                .forEach((number, port) -> port.links.stream()
                        .mapToInt(link -> link.leastTtlOn(number))
                        .min()
                        .ifPresentOrElse(least -> Sockets.dropBelowTtl(port.socket, least), () -> {
                            open.remove(number);
                            port.socket.close();
                        }));
    }

    private static boolean isSame(InetAddress router, InetAddress sender) {
        return router.equals(sender)
                && !(router instanceof Inet6Address one
                        && sender instanceof Inet6Address other
                        && one.isLinkLocalAddress()
                        && one.getScopeId() != other.getScopeId());
    }

    private static final class Reader extends SimpleChannelInboundHandler<DatagramPacket> {
        private final int port;
        private final List<BfdLink> links;

        Reader(int port, List<BfdLink> links) {
            this.port = port;
            this.links = links;
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, DatagramPacket datagram) {
            BfdCodec.decode(datagram.content())
                    .ifPresent(packet -> links.stream()
                            .filter(link ->
                                    isSame(link.ends.router(), datagram.sender().getAddress()))
                            .forEach(link -> link.received(packet, port)));
        }
    }
}
