package io.fairlead.cli.diagnosis;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AdvertisementSpec;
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
 */
public record Setup(
        OperatorState operator,
        boolean hasCrds,
        List<Pool> pools,
        List<SpeakerView> speakers,
        List<NodeView> nodes,
        List<Claim> claims,
        Map<String, AdvertisementSpec> advertisements,
        List<String> unread) {

    public record Pool(
            String name,
            Map<String, String> labels,
            long used,
            long free,
            @Nullable Finding ready,
            List<FamilyUse> families) {}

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

    public record SpeakerView(String node, List<Link> links, boolean silent, NodeReport.ServiceProxy serviceProxy) {}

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
            List<Move> moves) {}

    Setup withUnread(List<String> more) {
        return new Setup(
                operator,
                hasCrds,
                pools,
                speakers,
                nodes,
                claims,
                advertisements,
                Stream.concat(unread.stream(), more.stream()).toList());
    }

    List<Claim> claimsOf(ServiceView service) {
        return claims.stream()
                .filter(claim -> claim.services.contains(service.key()))
                .toList();
    }
}
