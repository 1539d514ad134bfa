package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.cli.OperatorState;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.annotations.ServiceClasses;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fairlead's installation, as far as the user may see it.
 *
 * @param speakers the nodes that run one, by name
 * @param heard those of them that their partners hear
 * @param unread the kinds that the user may not list
 * @param claimsByService by namespace/name
 */
public record Installation(
        OperatorState operator,
        ServiceClasses classes,
        boolean hasCrds,
        List<Pool> pools,
        NavigableMap<String, NodeFacts> speakers,
        Set<String> heard,
        List<KubernetesNode> nodes,
        Map<String, List<Claim>> claimsByService,
        Map<String, AdvertisementSpec> advertisements,
        Bgp bgp,
        List<String> unread,
        Map<Ip, String> owners) {

    /** Returns the node that has each address on an interface. */
    public static Map<Ip, String> ownersAmong(Map<String, NodeFacts> speakers) {
        return Link.ownersAmong(
                speakers.values().stream().collect(Collectors.toMap(NodeFacts::name, NodeFacts::links)));
    }

    public static Map<String, List<Claim>> byService(Stream<Claim> claims) {
        return claims.flatMap(claim -> claim.spec().services().stream()
                        .map(member -> Map.entry(member.key(), claim))
                        .distinct())
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    /** Only a pool of the nodes' own addresses has {@code fitNodes}. */
    public record Pool(
            String name,
            Map<String, String> labels,
            long used,
            long free,
            @Nullable Finding ready,
            List<FamilyUse> families,
            boolean leases,
            @Nullable Integer fitNodes) {

        /** How to give it more addresses. */
        String cure() {
            return leases ? "Raise its dhcp.maxLeases" : "Add a range";
        }
    }

    /** The BGPPeers, and each BGPAdvertisement's Ready condition by name. */
    public record Bgp(List<Peer> peers, Map<String, Finding> advertisements) {}

    /** A BGPPeer, as {@code status -o json} prints it. The router is its address, or the link that it is on. */
    public record Peer(
            String name,
            String router,
            List<BgpSession> sessions,
            @JsonIgnore @Nullable Finding ready) {}

    public record FamilyUse(Family family, long used, long free) {
        /** How much is used, from 0 to 1. */
        public double share() {
            return used / ((double) used + free);
        }
    }

    /** Takes namespace/name. */
    public List<Claim> claimsOf(String service) {
        return claimsByService.getOrDefault(service, List.of());
    }

    /** The names of the nodes whose speakers are so. */
    List<String> speakersThat(Predicate<NodeFacts> are) {
        return speakers.values().stream().filter(are).map(NodeFacts::name).toList();
    }
}
