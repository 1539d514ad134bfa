package io.fairlead.cluster.placement;

import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An address to place, with the labels that L2Advertisements select by.
 *
 * @param pin the node that its Services are pinned to
 */
public record PlacementInput(
        Ip address,
        ClaimSpec claim,
        @Nullable ClaimStatus status,
        Map<String, String> poolLabels,
        List<Map<String, String>> serviceLabels,
        @Nullable String pin) {

    /** Takes the claim's Services by seniority. */
    public static PlacementInput of(Claim claim, Map<String, String> poolLabels, List<ServiceFacts> services) {
        return new PlacementInput(
                claim.address(),
                claim.spec(),
                claim.status(),
                poolLabels,
                services.stream().map(ServiceFacts::labels).toList(),
                ServiceFacts.commonPin(services));
    }

    /** The pin, or else the node that a user sent the address to, for as long as it is there. */
    @Nullable
    String requestedNode() {
        String sentTo = claim.moveHistory().requestedNode();
        return pin == null && Objects.equals(sentTo, claim.placement().reporter(status)) ? sentTo : pin;
    }
}
