package io.fairlead.speaker.ports;

import io.fairlead.api.v1beta1.OwnPorts;
import io.fairlead.model.addresses.Ports;
import io.fairlead.model.time.Timers;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Smooths a series of looks at the node's sockets: a server keeps its port through a restart, and a client never has one. */
final class LastingListeners {
    /** Linux gives clients their ports from here up. */
    private static final int FIRST_EPHEMERAL = 32_768;

    /** A UDP client's socket looks like a server's, but seldom lasts this long. */
    static final long CLIENT_LIFE_MS = 10_000;

    private record Seen(long countsFromMs, long lastMs) {}

    private final Map<OwnPorts.Listener, Seen> seen = new HashMap<>();
    private boolean looked;

    /** Returns those that count, in a fixed order. At the first look all do, since nothing tells how old they are. */
    List<OwnPorts.Listener> after(Set<OwnPorts.Listener> open, long nowMs) {
        seen.entrySet()
                .removeIf(each -> !open.contains(each.getKey())
                        && (each.getValue().lastMs < each.getValue().countsFromMs
                                || nowMs - each.getValue().lastMs >= Timers.IN_USE.listenerRestartMs()));
        for (OwnPorts.Listener listener : open) {
            long countsFromMs = looked && mayBeAClient(listener) ? nowMs + CLIENT_LIFE_MS : nowMs;
            seen.merge(listener, new Seen(countsFromMs, nowMs), (old, _) -> new Seen(old.countsFromMs, nowMs));
        }
        looked = true;
        return seen.entrySet().stream()
                .filter(each -> each.getValue().countsFromMs <= nowMs)
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(OwnPorts.Listener::port)
                        .thenComparing(each -> String.valueOf(each.address())))
                .toList();
    }

    private static boolean mayBeAClient(OwnPorts.Listener listener) {
        return listener.port().startsWith("UDP/") && Ports.numberOf(listener.port()) >= FIRST_EPHEMERAL;
    }
}
