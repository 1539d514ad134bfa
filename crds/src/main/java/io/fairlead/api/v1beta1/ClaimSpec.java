package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClaimSpec(
        @Required @Size(max = 45) @JsonPropertyDescription("The address, in its canonical spelling.")
        String address,

        @Required @JsonPropertyDescription("The pool that covers the address, or the last one that did.")
        String pool,

        @Required
        @Size(min = 1)
        @JsonPropertyDescription("The Services that have the address. Several share it by a common key.")
        List<ClaimMember> services,

        @JsonPropertyDescription("Whether a node is to answer for the address, as its pool says.")
        boolean announce,

        @JsonPropertyDescription("Whether to look for other machines that use the address, as its pool says.")
        boolean conflictCheck,

        @Required @JsonPropertyDescription("The nodes that answer for the address.")
        Placement placement,

        @JsonPropertyDescription("How BGP advertises the address. Unset if no BGPAdvertisement selects its pool.")
        @Nullable
        ClaimRoutes bgp,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription(
                "Whether Fairlead chose the address and gave it out unchecked, so that it may yet be exchanged for another.")
        boolean provisional,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription("Whether the claim only keeps the address for a Service that has gone.")
        boolean reserved,

        @JsonPropertyDescription("How the address has moved. Unset if it never has.") @Nullable
        MoveHistory history) {

    /** A new claim, which has no routes and no past. */
    public ClaimSpec(
            String address,
            String pool,
            List<ClaimMember> services,
            boolean announce,
            boolean conflictCheck,
            Placement placement) {
        this(address, pool, services, announce, conflictCheck, placement, null, false, false, null);
    }

    /** The claim under a pool's settings. Its routes are then to be planned afresh. */
    public ClaimSpec inPool(String name, boolean announced, boolean checked) {
        return new ClaimSpec(
                address, name, services, announced, checked, placement, null, provisional, reserved, history);
    }

    /** No machine on the LAN can be in the way of an address that is only routed. */
    public ClaimSpec withRoutes(@Nullable ClaimRoutes routes) {
        boolean checked = conflictCheck && (routes == null || routes.layer2());
        return new ClaimSpec(
                address, pool, services, announce, checked, placement, routes, provisional, reserved, history);
    }

    public ClaimSpec withPast(boolean unchecked, boolean onlyKept, MoveHistory moves) {
        MoveHistory past = moves.equals(MoveHistory.NONE) ? null : moves;
        return new ClaimSpec(
                address, pool, services, announce, conflictCheck, placement, bgp, unchecked, onlyKept, past);
    }

    public MoveHistory moveHistory() {
        return history == null ? MoveHistory.NONE : history;
    }

    public boolean needsHolder() {
        return announce && (bgp == null || bgp.needsHolder());
    }

    public boolean answersOnLan() {
        return announce && (bgp == null || bgp.layer2());
    }

    public ClaimSpec withServices(List<ClaimMember> members) {
        return new ClaimSpec(
                address, pool, members, announce, conflictCheck, placement, bgp, provisional, reserved, history);
    }

    public ClaimSpec withPlacement(Placement nodes) {
        return new ClaimSpec(
                address, pool, services, announce, conflictCheck, nodes, bgp, provisional, reserved, history);
    }
}
