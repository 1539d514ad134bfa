package io.fairlead.cli.diagnosis;

import io.fairlead.api.Finding;
import io.fairlead.cli.OperatorState;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.annotations.NodeReport;
import java.util.List;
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
        List<String> nodes,
        List<Claim> claims,
        List<String> unread) {

    public record Pool(
            String name, long used, long free, @Nullable Finding ready) {}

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
            List<String> standbys) {}

    List<Claim> claimsOf(ServiceView service) {
        return claims.stream()
                .filter(claim -> claim.services.contains(service.key()))
                .toList();
    }
}
