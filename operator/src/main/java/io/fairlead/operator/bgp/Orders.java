package io.fairlead.operator.bgp;

import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.NodeFacts;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides each node's part in BGP. An object that has become invalid keeps the settings that the node last had from it. */
final class Orders {
    /** With BFD a dead node is to cost seconds, even one that dies while its speaker is being replaced. */
    private static final int SHORT_RESTART_SECONDS = 18;

    private final BgpConfig config;
    private final Map<String, String> turns;
    private final Set<String> withSeveralNodes = new HashSet<>();
    private final List<NodeFacts> forwarding;

    /**
     * {@code turns} has the node that may reconnect, by peer. {@code moreToCome} says that some nodes' speakers have yet to
     * show up.
     */
    Orders(BgpConfig config, Collection<NodeFacts> nodes, Map<String, String> turns, boolean moreToCome) {
        this.config = config;
        this.turns = turns;
        config.peers().forEach((name, spec) -> {
            Stream<NodeFacts> its = nodes.stream().filter(node -> Selector.allows(spec.nodeSelectors(), node.labels()));
            if (moreToCome || its.count() > 1) {
                withSeveralNodes.add(name);
            }
        });
        forwarding =
                nodes.stream().filter(node -> !node.fitness().forwardsNothing()).toList();
    }

    SpeakerSpec of(NodeFacts node, NodePeers its) {
        List<NodePeer> peers = its.peers().stream()
                .map(peer -> peer.amongOthers(restartSeconds(peer), node.name().equals(turns.get(peer.name()))))
                .toList();
        List<NodeAdvertisement> advertisements = config.advertisements().entrySet().stream()
                .filter(each -> Selector.allows(each.getValue().nodeSelectors(), node.labels()))
                .flatMap(each -> advertisement(each.getKey(), each.getValue(), peers, node).stream())
                .filter(terms -> !terms.peers().isEmpty())
                .map(terms ->
                        terms.withdrawn(node.fitness().forwardsNothing() && node.isCoveredBy(forwarding, terms.name())))
                .toList();
        return peers.isEmpty() ? SpeakerSpec.NO_BGP : new SpeakerSpec(peers, advertisements, node.isLeaving());
    }

    /** A router with one node has nowhere else to send the traffic, so it may as well wait for a slow restart. */
    private @Nullable Integer restartSeconds(NodePeer peer) {
        if (peer.restartSeconds() == null && peer.bfd() != null && withSeveralNodes.contains(peer.name())) {
            return SHORT_RESTART_SECONDS;
        }
        return peer.restartSeconds();
    }

    private Optional<NodeAdvertisement> advertisement(
            String name, BgpAdvertisementSpec spec, List<NodePeer> peers, NodeFacts node) {
        List<String> hearers =
                peers.stream().map(NodePeer::name).filter(spec::reaches).toList();
        try {
            return Optional.of(
                    new NodeAdvertisement(name, hearers, spec.localPref(), config.readCommunities(spec), false));
        } catch (IllegalArgumentException toldInItsStatus) {
            return node.bgp()
                    .orders()
                    .advertisement(name)
                    .map(last -> new NodeAdvertisement(name, hearers, last.localPref(), last.communities(), false));
        }
    }
}
