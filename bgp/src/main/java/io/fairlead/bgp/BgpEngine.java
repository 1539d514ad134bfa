package io.fairlead.bgp;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Keeps sessions with routers, and tells each its routes. It has a thread of its own, so that nothing else in the process
 * can make BFD late. Its methods may be called from any other thread.
 */
public final class BgpEngine implements AutoCloseable {
    private final EventLoopGroup thread =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("bgp", true), EpollIoHandler.newFactory());
    private final EventLoop loop = thread.next();
    private final BfdPorts bfdPorts = new BfdPorts(loop);
    private final Map<String, Peering> peerings = new HashMap<>();
    private final BiConsumer<String, PeerReport> listener;
    private boolean withdrawn;

    /** One router, and what it is to hear. */
    public record Wanted(PeerSettings settings, Routes routes) {}

    /** The listener hears of each change, by the peer's name. It runs on the engine's thread, and must not block. */
    public BgpEngine(BiConsumer<String, PeerReport> listener) {
        this.listener = listener;
    }

    /** Keeps exactly these sessions from now on. One whose settings are as before stays up. */
    public void apply(Map<String, Wanted> byName) {
        Map<String, Wanted> wanted = Map.copyOf(byName);
        loop.execute(() -> {
            if (withdrawn) {
                return;
            }
            peerings.entrySet().removeIf(running -> {
                Wanted next = wanted.get(running.getKey());
                boolean stays = next != null && next.settings.equals(running.getValue().settings);
                if (!stays) {
                    running.getValue().stop(next == null ? Notification.PEER_REMOVED : Notification.SETTINGS_CHANGED);
                }
                return !stays;
            });
            wanted.forEach((name, each) -> peerings.computeIfAbsent(
                            name,
                            _ -> new Peering(each.settings, loop, bfdPorts, report -> listener.accept(name, report)))
                    .announce(each.routes));
        });
    }

    /** Ends every session for good, so that routers drop the routes at once. */
    public void withdraw() {
        loop.execute(() -> {
            withdrawn = true;
            peerings.values().forEach(peering -> peering.stop(Notification.SHUTDOWN));
            peerings.clear();
        });
    }

    /** As for a restart: routers that know graceful restart keep the routes until the next process is there. */
    @Override
    public void close() {
        loop.submit(() -> peerings.values().forEach(peering -> peering.stop(null)))
                .syncUninterruptibly();
        thread.shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
    }
}
