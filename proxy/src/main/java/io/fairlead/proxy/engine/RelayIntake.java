package io.fairlead.proxy.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.balancing.BalancedPort;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.haproxy.HAProxyMessage;
import io.netty.handler.codec.haproxy.HAProxyMessageDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;

/** Takes over a client from another balancer. It is served here and never relayed again, so there are no loops. */
final class RelayIntake extends RelayHandshake {
    private static final int LONGEST_DESTINATION_BYTES = 512;

    private final Worker worker;
    private final Map<String, LiveService> services;
    private final Watchdog watchdog;

    private RelayIntake(Channel channel, Worker worker, Map<String, LiveService> services) {
        this.worker = worker;
        this.services = services;
        watchdog = new Watchdog(worker.loop, channel::close);
    }

    static void start(Channel channel, Engine engine, Map<String, LiveService> services) {
        Worker worker = engine.firstWorker();
        worker.adopt(channel, () -> {
            if (services.values().stream().noneMatch(service -> trusts(service, channel))) {
                channel.close();
                return;
            }
            RelayIntake intake = new RelayIntake(channel, worker, services);
            channel.pipeline().addLast(new HAProxyMessageDecoder(LONGEST_DESTINATION_BYTES), intake);
            intake.watchdog.expireIn(engine.limits.timeouts().requestHead());
        });
    }

    private static boolean trusts(LiveService service, Channel channel) {
        return channel.remoteAddress() instanceof InetSocketAddress relay
                && service.spec().relays().trusted().contains(relay.getAddress());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, Object message) {
        if (!(message instanceof HAProxyMessage header
                && header.sourceAddress() != null
                && header.tlvs().size() == 1)) {
            context.close();
            return;
        }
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
            Client.admitted(context.channel(), source, service, port, worker).serve();
        } else {
            context.close();
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        watchdog.stop();
    }
}
