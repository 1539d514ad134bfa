package io.fairlead.speaker.l2;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A claim, as far as a speaker needs it.
 *
 * @param routedOnly whether clients come only through a router, so that the holder answers none but its partners
 */
public record Assignment(
        Ip address,
        Placement placement,
        boolean conflictCheck,
        @Nullable ClaimStatus status,
        boolean routedOnly) {

    public boolean involves(String node) {
        return node.equals(placement.holder())
                || placement.standbys().contains(node)
                || node.equals(placement.checker());
    }

    int term() {
        return placement.announcers(status).term();
    }

    /** The holder, or else the checker, as far as the API server knows. */
    @Nullable
    String reporter() {
        return placement.reporter(status);
    }

    /** Whether the operator's latest order has been carried out. */
    boolean isAcknowledged() {
        return placement.isCarriedOutBy(status);
    }

    boolean wasAnnounced() {
        return status != null && status.state() == ClaimStatus.State.Announced;
    }

    /** The claim as it will be once the report is written. */
    public Assignment with(@Nullable ClaimStatus report) {
        return report != null && isUpdatedBy(report)
                ? new Assignment(address, placement, conflictCheck, report, routedOnly)
                : this;
    }

    /** Whether the report is newer than the stored status, and so may replace it. */
    public boolean isUpdatedBy(ClaimStatus report) {
        if (!placement.isCarriedOutBy(report)) {
            return false;
        }
        return status == null
                || !isAcknowledged()
                || report.term() > status.term()
                || (report.term() == status.term()
                        && report.node().equals(status.node())
                        && !report.equals(status.withConditions(List.of())));
    }
}
