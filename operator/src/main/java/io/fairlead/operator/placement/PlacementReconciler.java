package io.fairlead.operator.placement;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.MoveHistory;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each stored claim in line with its pool and the nodes. A new claim is placed as it is made, to save a write. */
public record PlacementReconciler(ClaimWriter claims, Consumer<Notice> notices, Consumer<MoveCause> moved) {
    private static final Logger LOG = LoggerFactory.getLogger(PlacementReconciler.class);

    /** Returns whether a change in the state of a node that the claim does not name could call for another placement. */
    public boolean reconcile(Ip address, ClusterView view) {
        Ledger ledger = claims.ledger();
        Claim claim = ledger.claim(address).orElse(null);
        if (claim == null
                || claim.version() == Claim.UNSTORED
                || claim.spec().services().stream()
                        .anyMatch(member -> ledger.service(member.key()).isEmpty())) {
            return false;
        }
        DesiredClaim desired = DesiredClaim.of(claim, ledger, view, null);
        if (desired.claim().equals(claim)) {
            return !desired.decision().local();
        }
        write(claim, desired);
        return true;
    }

    private void write(Claim claim, DesiredClaim desired) {
        Ip address = claim.address();
        Claim placed = desired.claim();
        List<Decision.Step> moves = desired.decision().moves();
        Instant now = Instant.now();
        MoveHistory history = claim.spec().moveHistory();
        for (Decision.Step move : moves) {
            history = history.then(move.at(now));
        }
        if (!claims.write(placed.with(history))) {
            return;
        }
        if (!holder(placed).equals(holder(claim))) {
            LOG.info(
                    "{}: holder is now {}, was {} {}",
                    address,
                    holder(placed),
                    holder(claim),
                    moves.stream().map(Decision.Step::cause).toList());
        }
        for (Decision.Step move : moves) {
            moved.accept(move.cause());
            claim.spec().services().forEach(member -> notices.accept(notice(member, address, move)));
        }
    }

    private static Notice notice(ClaimMember member, Ip address, Decision.Step move) {
        MoveCause cause = move.cause();
        String from = move.from();
        String to = move.to();
        Fitness.Flaw flaw = move.flaw();
        if (from == null) {
            return new Notice(member, false, "Moved", "%s has moved to node %s, from none.".formatted(address, to));
        }
        String why = cause.describe(from, String.valueOf(to));
        if (to == null) {
            boolean unwanted = cause != MoveCause.AnnouncementOff && cause != MoveCause.Routed;
            return new Notice(
                    member,
                    unwanted,
                    "Moved",
                    "%s has left node %s for no other, because %s.".formatted(address, from, why));
        }
        if (flaw != null) {
            String message = "%s, so %s has moved to node %s. %s".formatted(flaw.of(from), address, to, flaw.cure);
            return new Notice(member, true, "LeftUnfitNode", message);
        }
        String message = "%s has moved from node %s to %s, because %s.".formatted(address, from, to, why);
        return new Notice(member, cause.isFailure, "Moved", message);
    }

    private static String holder(Claim claim) {
        return requireNonNullElse(claim.spec().placement().holder(), "none");
    }
}
