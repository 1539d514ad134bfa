package io.fairlead.operator.routing;

import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.operator.cluster.NodeFacts;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Decides each node's part in BGP. An object that has become invalid keeps the settings that the node last had from it. */
final class Orders {
    private final BgpConfig config;
    private final List<NodeFacts> forwarding;

    Orders(BgpConfig config, Collection<NodeFacts> nodes) {
        this.config = config;
        forwarding =
                nodes.stream().filter(node -> !node.fitness().forwardsNothing()).toList();
    }

    SpeakerSpec of(NodeFacts node) {
        List<NodePeer> peers = config.peers().entrySet().stream()
                .filter(each -> Selector.allows(each.getValue().nodeSelectors(), node.labels()))
                .flatMap(each -> peer(each.getKey(), each.getValue(), node).stream())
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

    private Optional<NodePeer> peer(String name, PeerSpec spec, NodeFacts node) {
        try {
            return Optional.of(config.readPeer(name, spec, node.bgp().routerId()));
        } catch (IllegalArgumentException toldInItsStatus) {
            return node.bgp().orders().peer(name);
        }
    }

    private Optional<NodeAdvertisement> advertisement(
            String name, BgpAdvertisementSpec spec, List<NodePeer> peers, NodeFacts node) {
        List<String> hearers = peers.stream()
                .map(NodePeer::name)
                .filter(peer -> BgpConfig.reaches(spec, peer))
                .toList();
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
