package io.fairlead.speaker.state;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.speaker.bgp.RoutedAddress;
import io.fairlead.speaker.dhcp.DhcpDuty;
import io.fairlead.speaker.dhcp.DhcpPart;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a node is to do about one address. This is the one place that says whether it may draw the address's traffic.
 *
 * @param answer the claim under which it answers, checks or stands by on the LAN
 * @param route what it advertises, as far as its orders allow
 * @param lease its part in the address's DHCP lease, which goes on after the lease has ended, to get the address back
 */
public record Duty(
        @Nullable Assignment answer,
        @Nullable RoutedAddress route,
        @Nullable DhcpDuty lease) {
    static final Duty NONE = new Duty(null, null, null);

    /** How an address's DHCP leases stand, by this node's own knowledge. */
    enum Leased {
        NOT,
        HOLDS,
        ENDED
    }

    /** The report is what this node itself says of the address, which the API server may not know yet. */
    static Duty of(String node, SpeakerSpec orders, KnownClaim known, @Nullable ClaimStatus report, Leased leased) {
        Assignment claim = known.assignment();
        ClaimRoutes routes = known.routes();
        RoutedAddress route = routes == null || isAStrangers(claim.with(report))
                ? null
                : new RoutedAddress(claim.address(), routes, claim.placement().announcers(claim.status()))
                        .afterReport(report);
        DhcpDuty lease = leased == Leased.NOT
                ? null
                : partInLease(node, claim, report, route != null && route.isAdvertisedBy(node, orders));
        if (leased == Leased.ENDED) {
            return new Duty(null, null, lease);
        }
        // A node that is no longer placed goes on answering until it has handed the address over.
        return new Duty(claim.involves(node) || report != null ? claim : null, route, lease);
    }

    private static boolean isAStrangers(Assignment claim) {
        ClaimStatus status = claim.status();
        return claim.conflictCheck()
                && !claim.routedOnly()
                && status != null
                && status.state() == ClaimStatus.State.Blocked;
    }

    private static DhcpDuty partInLease(
            String node, Assignment claim, @Nullable ClaimStatus report, boolean advertises) {
        boolean answers = report != null && report.state() == ClaimStatus.State.Announced;
        if (!claim.involves(node)) {
            return new DhcpDuty(null, null, List.of(), answers, advertises);
        }
        Placement placed = claim.placement();
        DhcpPart.Role role =
                answers || node.equals(placed.reporter(claim.status())) ? DhcpPart.Role.KEEPER : DhcpPart.Role.STANDBY;
        return new DhcpDuty(
                claim.address(), placed.holder() == null ? null : role, placed.interfacesOf(node), answers, advertises);
    }
}
