package io.fairlead.proxy.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands clients to the balancer that counts for their Service, and keeps track of which balancers answer. */
final class Relay {
    private static final Logger log = LoggerFactory.getLogger(Balancer.class);
    private static final long PROBE_INTERVAL_MS = 500;

    /** A busy relay's kernel answers as fast as an idle one's, but its acceptance may be slow. */
    private static final Duration ACCEPTANCE = Duration.ofSeconds(5);

    private final Engine engine;
    private final Set<InetSocketAddress> silent = ConcurrentHashMap.newKeySet();
    private final Map<InetSocketAddress, Future<?>> probes = new HashMap<>();

    Relay(Engine engine) {
        this.engine = engine;
    }

    void watch(Set<InetSocketAddress> relays) {
        probes.entrySet()
                .removeIf(probe ->
                        !relays.contains(probe.getKey()) && probe.getValue().cancel(false));
        silent.retainAll(relays);
        EventLoop loop = engine.firstWorker().loop;
        for (InetSocketAddress relay : relays) {
            probes.computeIfAbsent(
                    relay,
                    _ -> loop.scheduleWithFixedDelay(() -> probe(relay, loop), 0, PROBE_INTERVAL_MS, MILLISECONDS));
        }
    }

    /** The relays to try, in order. */
    List<InetSocketAddress> leaders(LiveService service) {
        List<InetSocketAddress> ahead = service.spec().relays().ahead();
        return ahead.isEmpty()
                ? ahead
                : ahead.stream().filter(relay -> !silent.contains(relay)).toList();
    }

    void forwardOrServe(Client client) {
        List<InetSocketAddress> leaders = leaders(client.service);
        if (leaders.isEmpty()) {
            client.serve();
        } else {
            Holdback holdback = new Holdback();
            client.channel.pipeline().addLast(holdback);
            offer(client, holdback, leaders.iterator());
        }
    }

    private void offer(Client client, Holdback holdback, Iterator<InetSocketAddress> leaders) {
        if (!client.channel.isActive()) {
            return;
        }
        if (!leaders.hasNext()) {
            client.serve();
            holdback.release();
            return;
        }
        ChannelFuture dialled = dial(leaders.next(), client.worker.loop);
        dialled.addListener(_ -> {
            Runnable tryNext = () -> offer(client, holdback, leaders);
            if (dialled.isSuccess()) {
                ProxyHeader.handOver(client, dialled.channel());
                dialled.channel().pipeline().addLast(new Offer(client, holdback, tryNext));
            } else {
                tryNext.run();
            }
        });
    }

    private void probe(InetSocketAddress relay, EventLoop loop) {
        dial(relay, loop).addListener(ChannelFutureListener.CLOSE);
    }

    private ChannelFuture dial(InetSocketAddress relay, EventLoop loop) {
        return Transport.connect(relay, loop, engine.limits.timeouts().connect())
                .addListener(dialled -> {
                    String name = NetUtil.toAddressString(relay.getAddress());
                    if (dialled.isSuccess() && silent.remove(relay)) {
                        log.info("Relaying to the balancer at {} again", name);
                    } else if (!dialled.isSuccess() && !loop.isShuttingDown() && silent.add(relay)) {
                        log.warn("Not relaying to the balancer at {}: {}", name, Transport.describe(dialled.cause()));
                    }
                });
    }

    /** Waits for the byte by which the relay accepts. Until then the client can still go elsewhere. */
    private static final class Offer extends RelayHandshake {
        private final Client client;
        private final Holdback holdback;
        private final Runnable tryNext;
        private @Nullable Future<?> timer;

        Offer(Client client, Holdback holdback, Runnable tryNext) {
            this.client = client;
            this.holdback = holdback;
            this.tryNext = tryNext;
        }

        @Override
        public void handlerAdded(ChannelHandlerContext context) {
            timer = context.executor().schedule(() -> context.close(), ACCEPTANCE.toNanos(), NANOSECONDS);
        }

        @Override
        public void handlerRemoved(ChannelHandlerContext context) {
            requireNonNull(timer).cancel(false);
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, Object message) {
            ByteBuf bytes = ((ByteBuf) message).skipBytes(1);
            if (!client.channel.isActive()) {

                Transport.abort(context.channel());
                return;
            }
            Splice splice = new Splice(client, () -> {});
            context.pipeline().replace(this, null, splice.podHandler());
            client.channel.pipeline().addLast(splice.clientHandler());
            splice.join(context.channel());
            holdback.release();
            context.fireChannelRead(bytes.retain());
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) {
            tryNext.run();
        }
    }
}
