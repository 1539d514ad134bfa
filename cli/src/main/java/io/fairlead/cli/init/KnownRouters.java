package io.fairlead.cli.init;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.Selector;
import io.fairlead.kube.client.Clusters;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a translation from giving a router a second BGPPeer under another name.
 *
 * @param peers those that the cluster has
 * @param nodes their labels
 */
record KnownRouters(List<BGPPeer> peers, List<Map<String, String>> nodes) {
    /** It asks the cluster for no more than the translation needs, since the user may have few permissions. */
    static KnownRouters read(KubernetesClient client, Draft translation) {
        List<BGPPeer> peers = translation.settings().stream().anyMatch(BGPPeer.class::isInstance)
                ? Clusters.listIfDefined(client.resources(BGPPeer.class))
                : List.of();
        return new KnownRouters(
                peers,
                peers.isEmpty()
                        ? List.of()
                        : client.nodes().list().getItems().stream()
                                .map(node -> node.getMetadata().getLabels())
                                .toList());
    }

    /** Advertisements that name a peer which is left out get the name of the one that exists. */
    Draft leaveOutOf(Draft translation) {
        List<HasMetadata> kept = new ArrayList<>();
        List<String> notes = new ArrayList<>(translation.notes());
        List<String> faults = new ArrayList<>(translation.faults());
        Map<String, String> renamed = new HashMap<>();
        for (HasMetadata setting : translation.settings()) {
            BGPPeer known = setting instanceof BGPPeer peer ? twinOf(peer).orElse(null) : null;
            if (known == null) {
                kept.add(setting);
                continue;
            }
            renamed.put(Resources.name(setting), Resources.name(known));
            String why = "%s is left out, because %s is for the same router"
                    .formatted(Resources.title(setting), Resources.title(known));
            if (known.getSpec().equals(((BGPPeer) setting).getSpec())) {
                notes.add(why + ".");
            } else {
                faults.add(why + ", with other settings. Edit that one, or delete it and run this again.");
            }
        }
        for (HasMetadata setting : kept) {
            if (setting instanceof BGPAdvertisement advertisement) {
                List<String> hearers = advertisement.getSpec().peers().stream()
                        .map(peer -> renamed.getOrDefault(Text.name(peer), peer))
                        .toList();
                Resources.setField(advertisement, "peers", hearers);
            }
        }
        return new Draft(translation.pools(), kept, notes, faults);
    }

    private Optional<BGPPeer> twinOf(BGPPeer translated) {
        List<BGPPeer> same = peers.stream()
                .filter(known -> shareASession(known.getSpec(), translated.getSpec()))
                .toList();
        return same.stream().map(Resources::name).anyMatch(Resources.name(translated)::equals)
                ? Optional.empty()
                : same.stream().findFirst();
    }

    private static Optional<String> linkOf(PeerSpec peer) {
        return Resources.checked(peer).map(NodePeer::interfaceName);
    }

    /** One router may well have a BGPPeer for each group of nodes. */
    private boolean shareASession(PeerSpec one, PeerSpec other) {
        return Resources.addressOf(one).equals(Resources.addressOf(other))
                && linkOf(one).equals(linkOf(other))
                && (one.nodeSelectors().equals(other.nodeSelectors())
                        || nodes.stream()
                                .anyMatch(labels -> Selector.allows(one.nodeSelectors(), labels)
                                        && Selector.allows(other.nodeSelectors(), labels)));
    }
}
