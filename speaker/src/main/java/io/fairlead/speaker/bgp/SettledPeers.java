package io.fairlead.speaker.bgp;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Tells which sessions have been up for as long as another node may wait before it dials the same router again. */
public final class SettledPeers {
    private final Map<String, Long> settlesAtMs = new HashMap<>();

    public Set<String> among(Map<NodePeer, BgpSession> sessions, long nowMs) {
        List<NodePeer> established = sessions.entrySet().stream()
                .filter(each -> each.getValue().state() == BgpSession.State.Established)
                .map(Map.Entry::getKey)
                .toList();
        settlesAtMs.keySet().retainAll(established.stream().map(NodePeer::name).toList());
        established.forEach(peer -> settlesAtMs.putIfAbsent(peer.name(), nowMs + peer.settledAfterMs()));
        return settlesAtMs.entrySet().stream()
                .filter(each -> each.getValue() <= nowMs)
                .map(Map.Entry::getKey)
                .collect(toUnmodifiableSet());
    }
}
