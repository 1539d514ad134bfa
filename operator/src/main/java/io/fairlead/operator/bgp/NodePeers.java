package io.fairlead.operator.bgp;

import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The peers that one node connects to. Of two that name one router, the one that the node already has stays, or else the older.
 *
 * @param displacedBy for each peer that was passed over, the one that has its router
 */
record NodePeers(List<NodePeer> peers, Map<String, String> displacedBy) {
    static NodePeers of(NodeFacts node, BgpConfig config) {
        SpeakerSpec last = node.bgp().orders();
        List<NodePeer> candidates = config.peers().entrySet().stream()
                .filter(each -> Selector.allows(each.getValue().nodeSelectors(), node.labels()))
                .flatMap(each -> read(each.getKey(), each.getValue(), node, config).stream())
                .sorted(Comparator.comparing(
                        peer -> last.peer(peer.name()).filter(peer::hasEndsOf).isEmpty()))
                .toList();
        List<NodePeer> peers = new ArrayList<>();
        Map<String, String> displacedBy = new HashMap<>();
        for (NodePeer peer : candidates) {
            rivalOf(peer, peers)
                    .ifPresentOrElse(first -> displacedBy.put(peer.name(), first.name()), () -> peers.add(peer));
        }
        // Like an edit that is invalid, one that makes a duplicate leaves the node with what it had.
        for (NodePeer earlier : last.peers()) {
            if (displacedBy.containsKey(earlier.name())
                    && rivalOf(earlier, peers).isEmpty()) {
                peers.add(earlier);
            }
        }
        peers.sort(Comparator.comparing(NodePeer::name));
        return new NodePeers(peers, displacedBy);
    }

    private static Optional<NodePeer> rivalOf(NodePeer peer, List<NodePeer> others) {
        return others.stream().filter(peer::hasEndsOf).findFirst();
    }

    private static Optional<NodePeer> read(String name, PeerSpec spec, NodeFacts node, BgpConfig config) {
        try {
            return Optional.of(config.readPeer(name, spec, node.bgp().routerId()));
        } catch (IllegalArgumentException toldInItsStatus) {
            return node.bgp().orders().peer(name);
        }
    }
}
