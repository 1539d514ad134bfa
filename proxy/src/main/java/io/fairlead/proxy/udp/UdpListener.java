package io.fairlead.proxy.udp;

import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.relay.RelayWatch;
import io.fairlead.proxy.schedule.BriefFlows;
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
    private final RelayWatch relayWatch;
    private final Map<InetSocketAddress, UdpFlow> flows = new HashMap<>();
    private final BriefFlows<UdpFlow> brief = new BriefFlows<>();

    public UdpListener(LiveService service, String port, RelayWatch relayWatch) {
        this.service = service;
        this.port = port;
        this.relayWatch = relayWatch;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        DatagramPacket packet = (DatagramPacket) message;
        InetSocketAddress source = packet.sender();
        boolean fromRelay = service.spec().relays().trusted().contains(source.getAddress());
        InetSocketAddress relay = fromRelay ? null : relay(context.channel());
        UdpFlow flow = flows.get(source);
        if (flow != null && !flow.stillLeadsTo(relay)) {
            flow.close();
            flow = null;
        }
        if (flow != null) {
            flow.send(packet.content());
            return;
        }
        // Under a limit, a flow's place on its pod is not for a newcomer to take.
        if (!service.options().limited()
                && (fromRelay || service.spec().policy().admits(source.getAddress()))) {
            brief.nextToEnd(service.hasRoom()).ifPresent(UdpFlow::close);
        }
        if (service.admit(source.getAddress(), fromRelay)) {
            flow = new UdpFlow(service, port, context.channel(), source, relay, brief, () -> {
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
    private @Nullable InetSocketAddress relay(Channel listener) {
        List<InetSocketAddress> ahead = relayWatch.of(service);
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
