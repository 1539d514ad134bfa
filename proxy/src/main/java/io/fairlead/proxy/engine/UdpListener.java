package io.fairlead.proxy.engine;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts one port's datagrams into flows, by the client's address and port. */
final class UdpListener extends ChannelInboundHandlerAdapter {
    private final LiveService service;
    private final String port;
    private final Relay relay;
    private final Map<InetSocketAddress, UdpFlow> flows = new HashMap<>();

    UdpListener(LiveService service, String port, Relay relay) {
        this.service = service;
        this.port = port;
        this.relay = relay;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        DatagramPacket packet = (DatagramPacket) message;
        InetSocketAddress source = packet.sender();
        boolean fromRelay = service.spec().relays().trusted().contains(source.getAddress());
        InetSocketAddress leader = fromRelay ? null : leader(context.channel());
        UdpFlow flow = flows.get(source);
        if (flow != null && !flow.stillLeadsTo(leader)) {
            flow.close();
            flow = null;
        }
        if (flow != null) {
            flow.send(packet.content());
        } else if (service.admit(source.getAddress(), fromRelay)) {
            flow = new UdpFlow(service, port, context.channel(), source, leader, () -> {
                flows.remove(source);
                service.leave();
            });
            flows.put(source, flow);
            flow.start(packet.content());
        } else {
            packet.release();
        }
    }

    /** All balancers listen on the same port for one Service. */
    private @Nullable InetSocketAddress leader(Channel listener) {
        List<InetSocketAddress> leaders = relay.leaders(service);
        return leaders.isEmpty()
                ? null
                : new InetSocketAddress(
                        leaders.getFirst().getAddress(), ((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        List.copyOf(flows.values()).forEach(UdpFlow::close);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        Handlers.logIfUnexpected(failure);
    }
}
