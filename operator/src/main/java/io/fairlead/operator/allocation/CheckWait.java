package io.fairlead.operator.allocation;

import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Refusal;
import java.util.Optional;

/** Decides how long a Service waits for a speaker to check the address that it is about to get. */
record CheckWait(AddressRequest request, Ledger ledger, ClusterView view) {
    enum Wait {
        NONE,
        /** The report is due in a moment, so the wait needs no word. */
        BRIEF,
        FOR_A_SPEAKER
    }

    /** A requested address is given whatever the check finds, so it waits for no speaker to start. */
    Wait waitFor(Claim claim) {
        if (checker(claim).filter(NodeFacts::mayYetReport).isPresent()) {
            return Wait.BRIEF;
        }
        boolean restarting = checker(claim)
                .filter(node -> node.hasLease() && !view.stuckSpeakers().contains(node.name()))
                .isPresent();
        return !isRequested(claim) && (restarting || view.speakersStarting()) ? Wait.FOR_A_SPEAKER : Wait.NONE;
    }

    /** Whether the claim is to be placed afresh before it is judged, since its placement may lag behind a speaker's arrival. */
    boolean lacksChecker(Claim claim) {
        return claim.isUnchecked()
                && checker(claim).filter(NodeFacts::mayYetReport).isEmpty();
    }

    private Optional<NodeFacts> checker(Claim claim) {
        return Optional.ofNullable(claim.spec().placement().reporter())
                .map(view.topology().nodes()::get);
    }

    static Refusal awaitingSpeaker(Claim claim) {
        return new Refusal(
                Reason.AwaitingSpeaker,
                "Waiting for a speaker to check that no other machine uses %s. If this lasts, check the pods of the fairlead-speaker DaemonSet."
                        .formatted(claim.address()));
    }

    /** A Service that joins an address does not put it in doubt for those that have it already. */
    boolean leavesProvisional(Claim claim) {
        return claim.isUnchecked()
                && !isRequested(claim)
                && ledger.servicesShowing(claim.address()).isEmpty();
    }

    private boolean isRequested(Claim claim) {
        return request.addressOf(claim.address().family()).isPresent();
    }
}
