package io.fairlead.cli.init;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.checks.PeerReader;
import io.fairlead.api.v1beta1.BFDProfile;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cluster's pools, advertisements and peers, and those that init would put beside them or in their place. */
final class Resources {
    private final Map<Class<?>, SortedMap<String, HasMetadata>> byKind = new HashMap<>();
    private final Set<HasMetadata> proposed = Collections.newSetFromMap(new IdentityHashMap<>());

    Resources(Collection<? extends HasMetadata> present) {
        present.forEach(this::putIfAbsent);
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

    /** Gives the resource a copy of its spec in which one field has another value. */
    static <S> void setField(CustomResource<S, ?> resource, String field, Object value) {
        S spec = resource.getSpec();
        ObjectNode fields = Json.MAPPER.valueToTree(spec);
        fields.set(field, Json.MAPPER.valueToTree(value));
        resource.setSpec(Json.MAPPER.convertValue(fields, Json.MAPPER.constructType(spec.getClass())));
    }

    /** Returns the one that has its kind and name already, if any does. */
    @Nullable
    HasMetadata putIfAbsent(HasMetadata resource) {
        return byName(resource.getClass()).putIfAbsent(name(resource), resource);
    }

    void remove(HasMetadata resource) {
        byName(resource.getClass()).remove(name(resource));
    }

    /** It takes the place of one with the same kind and name. */
    <T extends HasMetadata> T propose(T resource) {
        byName(resource.getClass()).put(name(resource), resource);
        proposed.add(resource);
        return resource;
    }

    /** Proposes it under a name that is free. */
    <S, T extends CustomResource<S, ?>> T proposeNew(String stem, T resource, S spec) {
        return propose(Draft.named(freeName(stem, byName(resource.getClass()).keySet()), resource, spec));
    }

    <T extends HasMetadata> List<T> proposed(Class<T> kind) {
        return all(kind).stream().filter(proposed::contains).toList();
    }

    /** In order of name. */
    <T extends HasMetadata> List<T> all(Class<T> kind) {
        return byName(kind).values().stream().map(kind::cast).toList();
    }

    private SortedMap<String, HasMetadata> byName(Class<?> kind) {
        return byKind.computeIfAbsent(kind, _ -> new TreeMap<>());
    }

    List<BGPPeer> peersAt(Ip router) {
        return all(BGPPeer.class).stream()
                .filter(peer -> addressOf(peer.getSpec()).equals(Optional.of(router)))
                .toList();
    }

    Optional<BfdSpec> bfdOf(PeerSpec peer) {
        return Optional.ofNullable(peer.bfdProfile())
                .map(name -> (BFDProfile) byName(BFDProfile.class).get(Text.name(name)))
                .map(BFDProfile::getSpec);
    }

    /** The advertisements that bring a pool's routes to a peer. */
    List<BGPAdvertisement> advertisements(IPAddressPool pool, BGPPeer peer) {
        return advertisements(pool).stream()
                .filter(each -> each.getSpec().reaches(name(peer)))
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
        setField(peer, "dualStackAddressFamily", true);
    }
}
