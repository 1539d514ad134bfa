package io.fairlead.proxy.relay;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fairlead.proxy.core.LiveService;
import io.fairlead.proxy.core.Transport;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps track of which of the balancers that rank before this one answer. */
public final class RelayWatch {
    private static final Logger log = LoggerFactory.getLogger(RelayWatch.class);
    private static final long PROBE_INTERVAL_MS = 500;

    private final EventLoop probeLoop;
    private final Duration connectTimeout;
    private final Set<InetSocketAddress> silent = ConcurrentHashMap.newKeySet();
    private final Map<InetSocketAddress, Future<?>> probes = new HashMap<>();

    public RelayWatch(EventLoop probeLoop, Duration connectTimeout) {
        this.probeLoop = probeLoop;
        this.connectTimeout = connectTimeout;
    }

    public void watch(Set<InetSocketAddress> relays) {
        probes.entrySet()
                .removeIf(probe ->
                        !relays.contains(probe.getKey()) && probe.getValue().cancel(false));
        silent.retainAll(relays);
        relays.forEach(relay -> probes.computeIfAbsent(relay, this::startProbing));
    }

    /** The relays to try, in order. None means that this balancer counts for the Service. */
    public List<InetSocketAddress> of(LiveService service) {
        List<InetSocketAddress> ahead = service.spec().relays().ahead();
        return ahead.isEmpty()
                ? ahead
                : ahead.stream().filter(relay -> !silent.contains(relay)).toList();
    }

    private Future<?> startProbing(InetSocketAddress relay) {
        Runnable probe = () -> dial(relay, probeLoop).addListener(ChannelFutureListener.CLOSE);
        return probeLoop.scheduleWithFixedDelay(probe, 0, PROBE_INTERVAL_MS, MILLISECONDS);
    }

    ChannelFuture dial(InetSocketAddress relay, EventLoop loop) {
        return Transport.connect(relay, loop, connectTimeout).addListener(dialled -> {
            String name = NetUtil.toAddressString(relay.getAddress());
            if (dialled.isSuccess() && silent.remove(relay)) {
                log.info("Relaying to the balancer at {} again", name);
            } else if (!dialled.isSuccess() && !loop.isShuttingDown() && silent.add(relay)) {
                log.warn("Not relaying to the balancer at {}: {}", name, Transport.describe(dialled.cause()));
            }
        });
    }
}
