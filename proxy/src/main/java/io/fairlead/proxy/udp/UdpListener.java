package io.fairlead.proxy.udp;

import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.relay.Leaders;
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
public final class UdpListener extends ChannelInboundHandlerAdapter {
    private final LiveService service;
    private final String port;
    private final Leaders leaders;
    private final Map<InetSocketAddress, UdpFlow> flows = new HashMap<>();

    public UdpListener(LiveService service, String port, Leaders leaders) {
        this.service = service;
        this.port = port;
        this.leaders = leaders;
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
        List<InetSocketAddress> ahead = leaders.of(service);
        return ahead.isEmpty()
                ? null
                : new InetSocketAddress(
                        ahead.getFirst().getAddress(), ((InetSocketAddress) listener.localAddress()).getPort());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        List.copyOf(flows.values()).forEach(UdpFlow::close);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
        ConnectionHandler.logIfUnexpected(failure);
    }
}
