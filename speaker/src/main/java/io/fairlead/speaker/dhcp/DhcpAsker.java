package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The machine for one DHCPLease, as far as taking turns on the wire goes. */
sealed interface DhcpAsker permits DhcpLeaseClient, DhcpServerSurvey {
    /** The order in which those that are due get to send. */
    enum Urgency {
        ANSWER,
        RENEWAL,
        RELEASE,
        SEARCH
    }

    void order(DhcpLeaseSpec fresh, long nowMs);

    /** Takes what another node, or an earlier run, has found out, unless this one knows better. */
    void learn(DhcpLeaseStatus stored, long nowMs);

    Optional<DhcpPart> part();

    void assign(@Nullable DhcpPart fresh, long nowMs);

    /** Returns whether it was an offer or a grant for this asker. */
    boolean received(Reply reply, long nowMs);

    long dueMs(long nowMs);

    Urgency urgency();

    /**
     * Call it when it is due, and send what it returns at once.
     *
     * @param serverIsBusy whether others have just had answers, so that silence may only mean a queue at the server
     */
    Optional<Query> step(long nowMs, boolean serverIsBusy);

    DhcpLeaseReport report(String node, long nowMs);
}
