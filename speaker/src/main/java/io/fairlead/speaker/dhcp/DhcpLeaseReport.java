package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How one lease stands by a node's own knowledge, and what it writes over the stored status. Only the keeper ends a lease. A
 * standby may have lost just its own way to the server, so it can do no more than put the stored grant in doubt.
 *
 * @param keeps whether the node is the keeper
 * @param isDue whether it is the node's turn to tell
 */
public record DhcpLeaseReport(DhcpLeaseStatus status, boolean keeps, boolean isDue) {
    /** Returns what to write over the stored status, if anything. */
    public Optional<DhcpLeaseStatus> over(@Nullable DhcpLeaseStatus stored) {
        return !isDue ? Optional.empty() : keeps ? ofKeeper(status, stored) : ofStandby(status, stored);
    }

    /** A doubt stands until the keeper has either a later grant or none. */
    static Optional<DhcpLeaseStatus> ofKeeper(DhcpLeaseStatus own, @Nullable DhcpLeaseStatus stored) {
        boolean settlesNothing =
                stored != null && stored.grantIsInDoubt() && own.state() == State.Bound && compare(own, stored) <= 0;
        return settlesNothing || own.saysTheSameAs(stored) ? Optional.empty() : Optional.of(own);
    }

    static Optional<DhcpLeaseStatus> ofStandby(DhcpLeaseStatus own, @Nullable DhcpLeaseStatus stored) {
        if (stored == null || stored.state() != State.Bound) {
            return Optional.empty();
        }
        if (own.state() == State.Bound) {
            return Optional.of(own).filter(_ -> compare(own, stored) > 0);
        }
        return own.loss() == null || stored.grantIsInDoubt() || compare(own, stored) < 0
                ? Optional.empty()
                : Optional.of(new DhcpLeaseStatus(
                        own.node(),
                        own.interfaceName(),
                        State.Bound,
                        own.grant(),
                        own.loss(),
                        null,
                        DhcpLeaseStatus.Obstacle.NoRenewal,
                        stored.otherServers(),
                        stored.formerAddress()));
    }

    /** Positive if the first has the later grant. */
    private static int compare(DhcpLeaseStatus one, DhcpLeaseStatus other) {
        return grantedAt(one).compareTo(grantedAt(other));
    }

    private static Instant grantedAt(DhcpLeaseStatus status) {
        return status.grant() == null
                ? Instant.MIN
                : Instant.parse(status.grant().grantedAt());
    }
}
