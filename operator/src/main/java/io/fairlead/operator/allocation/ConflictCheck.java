package io.fairlead.operator.allocation;

import io.fairlead.api.Reason;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how long a Service waits for a speaker to check the address that it is about to get. */
record ConflictCheck(Request request, Wish wish, Ledger ledger, Surroundings surroundings) {
    /** Whether the report is due in a moment, so that the wait needs no word. */
    boolean isUnderWay(Claim claim) {
        String checker = checkerOf(claim);
        return checker != null && surroundings.topology().mayYetReport(checker);
    }

    /** Why the Service waits for longer. A requested address is given whatever the check finds, so it does not wait. */
    Optional<Refusal> delay(Claim claim) {
        if (isRequested(claim) || isUnderWay(claim)) {
            return Optional.empty();
        }
        String checker = checkerOf(claim);
        boolean restarting = checker != null
                && surroundings.topology().hasLease(checker)
                && !surroundings.stuckSpeakers().contains(checker);
        if (!restarting && !surroundings.speakersStarting()) {
            return Optional.empty();
        }
        return Optional.of(new Refusal(
                Reason.AwaitingSpeaker,
                "Waiting for a speaker to check that no other machine uses %s. If this lasts, check the pods of the fairlead-speaker DaemonSet."
                        .formatted(claim.address())));
    }

    /** A Service that joins an address does not put it in doubt for those that have it already. */
    boolean leavesProvisional(Claim claim) {
        return claim.isUnchecked()
                && !isRequested(claim)
                && ledger.servicesShowing(claim.address()).isEmpty();
    }

    private boolean isRequested(Claim claim) {
        return wish.addressOf(claim.address().family()).isPresent();
    }

    /** The stored placement may lag behind a speaker's arrival. */
    private @Nullable String checkerOf(Claim claim) {
        String placed = claim.spec().placement().reporter();
        return placed != null && surroundings.topology().mayYetReport(placed)
                ? placed
                : Governance.apply(claim, ledger, surroundings.pools(), surroundings.topology(), request.facts())
                        .spec()
                        .placement()
                        .reporter();
    }
}
