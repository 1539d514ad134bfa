package io.fairlead.operator.placement;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Eligibility;
import io.fairlead.cluster.placement.Moves;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.Move;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.model.claim.MoveHistory;
import io.fairlead.model.nodes.Fitness;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each stored claim in line with its pool and the nodes. A new claim is placed as it is made, to save a write. */
public record PlacementReconciler(ClaimWriter claims, Consumer<Notice> notices, Consumer<MoveCause> moved) {
    private static final Logger LOG = LoggerFactory.getLogger(PlacementReconciler.class);

    public void reconcile(Ip address, ClusterView view) {
        Ledger ledger = claims.ledger();
        Claim claim = ledger.claim(address).orElse(null);
        if (claim == null
                || claim.version() == Claim.UNSTORED
                || claim.spec().services().stream()
                        .anyMatch(member -> ledger.service(member.key()).isEmpty())) {
            return;
        }
        Claim placed = Governance.apply(claim, ledger, view, null);
        if (placed.equals(claim)) {
            return;
        }
        PlacementInput before = Governance.input(
                placed.with(placed.spec().withPlacement(claim.spec().placement())), ledger, view.pools(), null);
        List<Move> moves = Moves.to(placed.spec().placement().holder(), view.topology(), before, Instant.now());
        MoveHistory history = claim.history();
        for (Move move : moves) {
            history = history.then(move);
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
                    moves.stream().map(Move::cause).toList());
        }
        for (Move move : moves) {
            moved.accept(MoveCause.valueOf(move.cause()));
            claim.spec().services().forEach(member -> notices.accept(notice(member, move, view.topology(), before)));
        }
    }

    private static Notice notice(ClaimMember member, Move move, Topology topology, PlacementInput input) {
        MoveCause cause = MoveCause.valueOf(move.cause());
        Ip address = input.address();
        String from = move.from();
        if (from == null) {
            return new Notice(
                    member, false, "Moved", "%s has moved to node %s, from none.".formatted(address, move.to()));
        }
        if (move.to() == null) {
            return new Notice(
                    member,
                    cause != MoveCause.AnnouncementOff && cause != MoveCause.Routed,
                    "Moved",
                    "%s has left node %s for no other, because %s.".formatted(address, from, move.why()));
        }
        Optional<Fitness.Flaw> flaw = Optional.ofNullable(topology.nodes().get(from))
                .filter(_ -> cause == MoveCause.NodeUnfit)
                .flatMap(new Eligibility(topology, input)::flaw);
        return flaw.map(found -> new Notice(
                        member,
                        true,
                        "LeftUnfitNode",
                        "%s, so %s has moved to node %s. %s".formatted(found.of(from), address, move.to(), found.cure)))
                .orElseGet(() -> new Notice(
                        member,
                        cause.isFailure,
                        "Moved",
                        "%s has moved from node %s to %s, because %s."
                                .formatted(address, from, move.to(), move.why())));
    }

    private static String holder(Claim claim) {
        return requireNonNullElse(claim.spec().placement().holder(), "none");
    }
}
