package io.fairlead.proxy.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.ConnectionHandler;
import io.fairlead.proxy.core.LiveService;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import io.netty.handler.codec.haproxy.HAProxyTLV;
import io.netty.util.ReferenceCountUtil;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.function.Consumer;

/** Takes over a client from another balancer. It is served here and never relayed again, so there are no loops. */
public final class RelayIntake extends ConnectionHandler {
    private static final int LONGEST_DESTINATION_BYTES = 512;

    private final Map<String, LiveService> services;
    private final Consumer<Client> serve;

    public RelayIntake(Map<String, LiveService> services, Consumer<Client> serve) {
        this.services = services;
        this.serve = serve;
    }

    /** A stranger's connection is closed unread. */
    public void start(Channel channel) {
        for (LiveService service : services.values()) {
            if (trusts(service, channel)) {
                channel.pipeline().addLast(new HAProxyMessageDecoder(LONGEST_DESTINATION_BYTES), this);
                expireIn(service.timeouts.requestHead());
                return;
            }
        }
        channel.close();
    }

    /** The Service and the port that a client came for, as the PROXY header of a handover names them. */
    static HAProxyTLV destination(Client client) {
        return new HAProxyTLV(
                HAProxyTLV.Type.PP2_TYPE_AUTHORITY,
                Unpooled.copiedBuffer(client.service.name + " " + client.port.name(), UTF_8));
    }

    private static boolean trusts(LiveService service, Channel channel) {
        return channel.remoteAddress() instanceof InetSocketAddress relay
                && service.spec().relays().trusted().contains(relay.getAddress());
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        try {
            if (message instanceof HAProxyMessage header
                    && header.sourceAddress() != null
                    && header.tlvs().size() == 1) {
                takeOver(context, header);
            } else {
                context.close();
            }
        } finally {
            ReferenceCountUtil.release(message);
        }
    }

    private void takeOver(ChannelHandlerContext context, HAProxyMessage header) {
        String[] destination =
                header.tlvs().getFirst().content().toString(UTF_8).split(" ", 2);
        LiveService service = services.get(destination[0]);
        BalancedPort port = service == null || destination.length < 2 ? null : service.port(destination[1]);
        if (service == null || port == null || !trusts(service, context.channel())) {
            context.close();
            return;
        }
        var source = new InetSocketAddress(InetAddress.ofLiteral(header.sourceAddress()), header.sourcePort());
        // Accepted even when it is then rejected, or the relay would serve it beyond the limit.
        context.writeAndFlush(Unpooled.wrappedBuffer(new byte[1]));
        if (service.admit(source.getAddress(), true)) {
            context.pipeline().remove(this);
            serve.accept(new Client(context.channel(), source, service, port));
        } else {
            context.close();
        }
    }
}
