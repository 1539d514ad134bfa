package io.fairlead.bgp;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.session.PeerSettings;
import io.fairlead.bgp.session.Routes;
import io.netty.channel.EventLoop;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps sessions with routers, and tells each its routes. BGP has a thread of its own and BFD another, so that neither a large
 * table nor anything else in the process can make BFD late. Its methods may be called from any other thread.
 */
public final class BgpEngine implements AutoCloseable {
    private final EventLoop loop = thread("bgp");
    private final EventLoop bfdLoop = thread("bfd");
    private final BfdPorts bfdPorts = new BfdPorts(bfdLoop);
    private final Dialler dialler = new Dialler();
    private final boolean afterBoot;
    private final BiConsumer<String, PeerReport> listener;
    private Map<String, Peering> peerings = new HashMap<>();
    private boolean withdrawn;

    /**
     * One router, and what it is to hear.
     *
     * @param mayReconnect whether an established session may be ended for settings that need a new one
     * @param forwarding false while the node is known not to forward
     */
    public record Wanted(PeerSettings settings, boolean mayReconnect, Routes routes, boolean forwarding) {}

    /**
     * The listener hears of each change, by the peer's name. It runs on the engine's thread, and must not block.
     *
     * @param afterBoot whether routes that a router has kept from an earlier process are from before the node booted
     */
    public BgpEngine(boolean afterBoot, BiConsumer<String, PeerReport> listener) {
        this.afterBoot = afterBoot;
        this.listener = listener;
    }

    private static EventLoop thread(String name) {
        return new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory(name, true), EpollIoHandler.newFactory())
                .next();
    }

    /** Keeps exactly these sessions from now on. */
    public void apply(Map<String, Wanted> byName) {
        Map<String, Wanted> wanted = new TreeMap<>(byName);
        loop.execute(() -> {
            if (withdrawn) {
                return;
            }
            Map<String, Peering> spare = peerings;
            peerings = new HashMap<>();
            // A session belongs to its router rather than to its name, so it outlives a renaming.
            inherit(spare, wanted, (old, name) -> old.equals(name) && leadsThere(spare.get(old), wanted.get(name)));
            inherit(spare, wanted, (old, name) -> leadsThere(spare.get(old), wanted.get(name)));
            inherit(spare, wanted, String::equals);
            spare.values().forEach(peering -> peering.stop(Notification.PEER_REMOVED));
            wanted.forEach((name, each) -> peerings.computeIfAbsent(
                            name,
                            _ -> new Peering(
                                    name, each.settings, afterBoot, loop, bfdLoop, bfdPorts, dialler, listener))
                    .follow(name, each));
        });
    }

    private void inherit(Map<String, Peering> spare, Map<String, Wanted> wanted, BiPredicate<String, String> isHeir) {
        for (String name : wanted.keySet()) {
            spare.keySet().stream()
                    .filter(old -> !peerings.containsKey(name) && isHeir.test(old, name))
                    .findFirst()
                    .ifPresent(old -> peerings.put(name, spare.remove(old)));
        }
    }

    private static boolean leadsThere(@Nullable Peering peering, @Nullable Wanted wanted) {
        return peering != null && wanted != null && peering.dialled().hasEndsOf(wanted.settings.dial());
    }

    /** Ends every session for good, so that routers drop the routes at once. */
    public void withdraw() {
        loop.execute(() -> stopAll(Notification.SHUTDOWN));
    }

    private void stopAll(@Nullable Notification farewell) {
        withdrawn = true;
        peerings.values().forEach(peering -> peering.stop(farewell));
        peerings.clear();
    }

    /** As for a restart: routers that know graceful restart keep the routes until the next process is there. */
    @Override
    public void close() {
        loop.submit(() -> stopAll(null)).syncUninterruptibly();
        // A loop that is shut down closes its sockets first, and BFD's last packets need theirs.
        bfdLoop.submit(() -> {}).syncUninterruptibly();
        bfdLoop.parent().shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
        loop.parent().shutdownGracefully(0, 1, SECONDS).syncUninterruptibly();
    }
}
