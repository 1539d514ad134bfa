package io.fairlead.speaker.simulation;

import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.session.Routes;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The gateway's BGP table, with graceful restart and BFD. */
final class SimulatedRouter {
    static final String NAME = "router";
    private static final long RESTART_MS = 18_000;
    private static final Comparator<Attributes> BEST_FIRST = Comparator.comparingInt(Attributes::padding)
            .thenComparingLong(route -> route.med() == null ? 0 : route.med());

    /** What each node has said in its present session. */
    final Map<String, Map<Subnet, Attributes>> heard = new TreeMap<>();

    /** What it said before it restarted, which stands until its End-of-RIB. */
    private final Map<String, Map<Subnet, Attributes>> stale = new HashMap<>();

    private final Map<String, Long> staleUntilMs = new HashMap<>();
    private final SimulatedLan lan;

    /** Runs whenever a node has sent routes. */
    Runnable changed = () -> {};

    SimulatedRouter(SimulatedLan lan) {
        this.lan = lan;
    }

    void hear(String node, Routes routes) {
        heard.put(node, routes.byPrefix());
        staleUntilMs.remove(node);
        if (routes.complete()) {
            stale.remove(node);
        } else {
            routesOf(node, stale).keySet().removeAll(routes.byPrefix().keySet());
        }
        changed.run();
    }

    /** The speaker has gone, and its node is still there. */
    void speakerStopped(String node) {
        if (heard.containsKey(node)) {
            routesOf(node, stale).putAll(heard.remove(node));
            staleUntilMs.put(node, lan.nowMs + RESTART_MS);
        }
    }

    void pathFailed(String node) {
        heard.remove(node);
        stale.remove(node);
    }

    private static Map<Subnet, Attributes> routesOf(String node, Map<String, Map<Subnet, Attributes>> tables) {
        return tables.computeIfAbsent(node, _ -> new HashMap<>());
    }

    /** Returns the nodes with the best route. */
    Set<String> nextHops(Ip address) {
        Subnet host = new Subnet(address, address.family().bits());
        Map<String, Attributes> routes = new TreeMap<>();
        stale.keySet().removeIf(node -> staleUntilMs.getOrDefault(node, Long.MAX_VALUE) <= lan.nowMs);
        Stream.of(stale, heard)
                .forEach(tables -> tables.forEach((node, table) -> {
                    if (table.containsKey(host)) {
                        routes.put(node, table.get(host));
                    }
                }));
        routes.values().stream()
                .min(BEST_FIRST)
                .ifPresent(best -> routes.values().removeIf(route -> BEST_FIRST.compare(route, best) > 0));
        return routes.keySet();
    }
}
