package io.fairlead.cli.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cli.OperatorState;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.annotations.NodeReport;
import io.fairlead.model.claim.Move;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fairlead's installation, as far as the user may see it.
 *
 * @param unread the kinds that the user may not list
 * @param claimsByService by namespace/name
 */
public record Installation(
        OperatorState operator,
        boolean hasCrds,
        List<Pool> pools,
        List<SpeakerView> speakers,
        List<NodeView> nodes,
        List<Claim> claims,
        Map<String, AdvertisementSpec> advertisements,
        Bgp bgp,
        List<String> unread,
        Map<String, List<Claim>> claimsByService) {

    public Installation(
            OperatorState operator,
            boolean hasCrds,
            List<Pool> pools,
            List<SpeakerView> speakers,
            List<NodeView> nodes,
            List<Claim> claims,
            Map<String, AdvertisementSpec> advertisements,
            Bgp bgp,
            List<String> unread) {
        this(operator, hasCrds, pools, speakers, nodes, claims, advertisements, bgp, unread, byService(claims));
    }

    private static Map<String, List<Claim>> byService(List<Claim> claims) {
        return claims.stream()
                .flatMap(claim -> claim.services.stream().distinct().map(service -> Map.entry(service, claim)))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    public record Pool(
            String name,
            Map<String, String> labels,
            long used,
            long free,
            @Nullable Finding ready,
            List<FamilyUse> families,
            boolean leases) {
        /** How to give it more addresses. */
        String cure() {
            return leases ? "Raise its dhcp.maxLeases" : "Add a range";
        }
    }

    /** The BGPPeers, and each BGPAdvertisement's Ready condition by name. */
    public record Bgp(List<Peer> peers, Map<String, Finding> advertisements) {
        public static final Bgp NONE = new Bgp(List.of(), Map.of());
    }

    /** A BGPPeer. The router is its address, or the link that it is on. */
    public record Peer(
            String name,
            String router,
            List<BgpSession> sessions,
            @Nullable Finding ready) {}

    public record FamilyUse(Family family, long used, long free) {
        /** How much is used, from 0 to 1. */
        public double share() {
            return used / ((double) used + free);
        }
    }

    public record NodeView(
            String name, Map<String, String> labels, boolean cordoned, boolean notReady, boolean networkUnavailable) {
        boolean excluded() {
            return labels.containsKey(Names.EXCLUDE_NODE_LABEL);
        }
    }

    public record SpeakerView(
            String node,
            List<Link> links,
            boolean silent,
            NodeReport.ServiceProxy serviceProxy,
            SpeakerSpec orders,
            List<BgpSession> sessions) {
        public SpeakerView(String node, List<Link> links, boolean silent, NodeReport.ServiceProxy serviceProxy) {
            this(node, links, silent, serviceProxy, SpeakerSpec.NO_BGP, List.of());
        }
    }

    /**
     * One address's claim.
     *
     * @param services each as namespace/name
     */
    public record Claim(
            String address,
            String pool,
            List<String> services,
            boolean announce,
            @Nullable String holder,
            @Nullable String interfaceName,
            List<String> standbys,
            List<Move> moves,
            @Nullable ClaimRoutes routes) {

        /** Whether routers send its traffic through several nodes at once. */
        public boolean spreads() {
            return routes != null && routes.spreads();
        }
    }

    Installation withUnread(List<String> more) {
        return new Installation(
                operator,
                hasCrds,
                pools,
                speakers,
                nodes,
                claims,
                advertisements,
                bgp,
                Stream.concat(unread.stream(), more.stream()).toList(),
                claimsByService);
    }

    List<Claim> claimsOf(ServiceView service) {
        return claimsOf(service.key());
    }

    /** Takes namespace/name. */
    public List<Claim> claimsOf(String service) {
        return claimsByService.getOrDefault(service, List.of());
    }
}
