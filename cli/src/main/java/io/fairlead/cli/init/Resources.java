package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.checks.PeerReader;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A cluster's pools, advertisements and peers, and those that init would put beside them or in their place. */
final class Resources {
    private final List<HasMetadata> present;
    private final List<HasMetadata> proposed = new ArrayList<>();

    Resources(Collection<? extends HasMetadata> present) {
        this.present = new ArrayList<>(present);
    }

    static Resources read(KubernetesClient client) {
        return new Resources(Stream.of(
                        IPAddressPool.class,
                        BGPPeer.class,
                        BGPAdvertisement.class,
                        L2Advertisement.class,
                        BFDProfile.class)
                .<HasMetadata>flatMap(kind -> Clusters.listIfDefined(client.resources(kind)).stream())
                .toList());
    }

    static String name(HasMetadata resource) {
        return resource.getMetadata().getName();
    }

    static String title(HasMetadata resource) {
        return resource.getKind() + " " + Text.quote(name(resource));
    }

    /** The stem, or the stem with the lowest number that makes it new. */
    static String freeName(String stem, Collection<String> taken) {
        String free = stem;
        for (int number = 2; taken.contains(free); number++) {
            free = stem + "-" + number;
        }
        return free;
    }

    String freeName(String stem, Class<? extends HasMetadata> kind) {
        return freeName(stem, all(kind).stream().map(Resources::name).toList());
    }

    /** A copy of a spec with some fields changed. */
    static <S> S edited(S spec, Class<S> type, Consumer<ObjectNode> change) {
        ObjectNode fields = Json.MAPPER.valueToTree(spec);
        change.accept(fields);
        return Json.as(fields, type);
    }

    /** It takes the place of one with the same kind and name. */
    <T extends HasMetadata> T propose(T resource) {
        for (List<HasMetadata> list : List.of(present, proposed)) {
            list.removeIf(
                    each -> each.getClass() == resource.getClass() && name(each).equals(name(resource)));
            list.add(resource);
        }
        return resource;
    }

    <T extends HasMetadata> List<T> proposed(Class<T> kind) {
        return ofKind(proposed, kind);
    }

    <T extends HasMetadata> List<T> all(Class<T> kind) {
        return ofKind(present, kind);
    }

    private static <T extends HasMetadata> List<T> ofKind(List<HasMetadata> resources, Class<T> kind) {
        return resources.stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .sorted(Comparator.comparing(Resources::name))
                .toList();
    }

    List<BGPPeer> peersAt(Ip router) {
        return all(BGPPeer.class).stream()
                .filter(peer -> addressOf(peer.getSpec()).equals(Optional.of(router)))
                .toList();
    }

    Optional<BFDProfile> profileOf(PeerSpec peer) {
        return all(BFDProfile.class).stream()
                .filter(profile -> peer.bfdProfile() != null && name(profile).equals(Text.name(peer.bfdProfile())))
                .findFirst();
    }

    /** The advertisements that bring a pool's routes to a peer. */
    List<BgpAdvertisementSpec> advertisements(IPAddressPool pool, BGPPeer peer) {
        return advertisements(pool).stream()
                .map(BGPAdvertisement::getSpec)
                .filter(spec -> spec.reaches(name(peer)))
                .toList();
    }

    List<BGPAdvertisement> advertisements(IPAddressPool pool) {
        return all(BGPAdvertisement.class).stream()
                .filter(each -> isAnnounced(pool) && Draft.selects(each, pool))
                .toList();
    }

    static boolean isAnnounced(IPAddressPool pool) {
        return !Boolean.FALSE.equals(pool.getSpec().announce());
    }

    /** Empty if it is invalid. */
    static Optional<NodePeer> checked(PeerSpec peer) {
        try {
            return Optional.of(PeerReader.read("", peer, null, ""));
        } catch (IllegalArgumentException toldInItsStatus) {
            return Optional.empty();
        }
    }

    /** In one spelling. Empty for an unnumbered peer. */
    static Optional<Ip> addressOf(PeerSpec peer) {
        return Ip.tryParse(checked(peer).map(NodePeer::address).orElse(peer.peerAddress()));
    }

    /** Those that its sessions carry. */
    static List<Family> families(BGPPeer peer) {
        return checked(peer.getSpec()).map(NodePeer::families).orElse(List.of());
    }

    /** The families that are advertised to a peer, and that its sessions do not carry. */
    List<Family> familiesLeftOut(BGPPeer peer) {
        return all(IPAddressPool.class).stream()
                .filter(pool -> !advertisements(pool, peer).isEmpty())
                .flatMap(PoolAddresses::families)
                .distinct()
                .filter(family -> !families(peer).contains(family))
                .sorted()
                .toList();
    }

    static void carryBothFamilies(BGPPeer peer) {
        peer.setSpec(edited(peer.getSpec(), PeerSpec.class, spec -> spec.put("dualStackAddressFamily", true)));
    }
}
