package io.fairlead.operator.bgp;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which one node may end its session with a peer for new settings. A node keeps the turn until its session is back,
 * so an edit that does not work stops there. The turn is remembered, because the watch may not have brought its order back yet.
 */
final class Turns {
    private Map<String, String> nodeByPeer = Map.of();

    /** Returns the node whose turn it is, for each peer that has one. */
    Map<String, String> advance(Set<String> peers, Collection<NodeFacts> nodes) {
        Map<String, String> next = new HashMap<>();
        peers.forEach(peer -> whoseTurn(peer, nodes).ifPresent(node -> next.put(peer, node.name())));
        nodeByPeer = next;
        return next;
    }

    private Optional<NodeFacts> whoseTurn(String peer, Collection<NodeFacts> nodes) {
        List<NodeFacts> inTouch = nodes.stream()
                .filter(node -> node.hasLease() && node.fitness().outOfTouchSinceMs() == null)
                .filter(node -> node.bgp().orders().peer(peer).isPresent())
                .toList();
        return inTouch.stream()
                .filter(node ->
                        nodeByPeer.containsKey(peer) ? node.name().equals(nodeByPeer.get(peer)) : wasTold(node, peer))
                .filter(node ->
                        isChanging(node.session(peer)) || node.session(peer).state() != BgpSession.State.Established)
                .findFirst()
                .or(() -> inTouch.stream()
                        .filter(node -> isChanging(node.session(peer)))
                        .findFirst());
    }

    static boolean wasTold(NodeFacts node, String peer) {
        return node.bgp().orders().peer(peer).map(NodePeer::mayReconnect).orElse(false);
    }

    static boolean isChanging(BgpSession session) {
        return Reason.ChangePending.name().equals(session.reason());
    }
}
