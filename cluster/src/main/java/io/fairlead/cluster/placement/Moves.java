package io.fairlead.cluster.placement;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.claim.Move;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.model.nodes.Fitness;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells which moves a new placement stands for, and why each came about. */
public final class Moves {
    private Moves() {}

    /**
     * The oldest first. There are two when a standby has taken over, and cannot keep the address either. An address that
     * no node has announced yet does not move: it is only placed.
     *
     * @param input the claim as its pool now governs it, with the placement that it had
     */
    public static List<Move> to(@Nullable String holder, Topology topology, PlacementInput input, Instant now) {
        Placement before = input.claim().placement();
        ClaimStatus status = input.status();
        if (before.holder() == null) {
            return holder != null && input.history().endsNowhere()
                    ? List.of(new Move(now, null, holder, MoveCause.Resumed.name()))
                    : List.of();
        }
        if (status == null || status.state() != ClaimStatus.State.Announced) {
            return List.of();
        }
        String present = Objects.requireNonNull(before.announcers(status).holder());
        List<Move> moves = new ArrayList<>();
        if (!present.equals(before.holder())) {
            MoveCause cause =
                    isShuttingDown(topology.nodes().get(before.holder())) ? MoveCause.ShuttingDown : MoveCause.Takeover;
            moves.add(new Move(now, before.holder(), present, cause.name()));
        }
        if (!present.equals(holder)) {
            moves.add(new Move(
                    now,
                    present,
                    holder,
                    whyLeft(present, holder, topology, input).name()));
        }
        return moves;
    }

    private static boolean isShuttingDown(@Nullable NodeFacts node) {
        return node != null && node.fitness().flaw() == Fitness.Flaw.SHUTTING_DOWN;
    }

    /** In the order in which {@link Eligibility} and {@link Rank} weigh them. */
    private static MoveCause whyLeft(String from, @Nullable String to, Topology topology, PlacementInput input) {
        NodeFacts left = topology.nodes().get(from);
        if (!input.claim().announce()) {
            return MoveCause.AnnouncementOff;
        }
        if (!input.claim().needsHolder()) {
            return MoveCause.Routed;
        }
        if (left == null) {
            return MoveCause.NodeRemoved;
        }
        if (isShuttingDown(left)) {
            return MoveCause.ShuttingDown;
        }
        Eligibility eligibility = new Eligibility(topology, input);
        if (!eligibility.isAdvertised(left)) {
            return MoveCause.NotAdvertised;
        }
        if (!eligibility.isConnected(left)) {
            return MoveCause.NoInterface;
        }
        if (!eligibility.isEligible(left)) {
            return eligibility.needsBalancer ? MoveCause.NoBalancer : MoveCause.NoLocalEndpoints;
        }
        if (Placer.hasFailed(left, input.claim().placement().isCarriedOutBy(input.status()))) {
            return MoveCause.SpeakerSilent;
        }
        Rank was = eligibility.holdingRank(left);
        Rank is = eligibility.rank(Objects.requireNonNull(topology.nodes().get(to)));
        if (was.outsideSubnet() != is.outsideSubnet()) {
            return MoveCause.OutsideSubnet;
        }
        if (was.unfit() != is.unfit()) {
            return MoveCause.NodeUnfit;
        }
        if (was.unrouted() != is.unrouted()) {
            return MoveCause.NoBgpSession;
        }
        if (was.cordoned() != is.cordoned()) {
            return MoveCause.Cordoned;
        }
        if (was.unrequested() != is.unrequested()) {
            return MoveCause.Requested;
        }
        return was.excluded() != is.excluded() ? MoveCause.Excluded : MoveCause.Preferred;
    }
}
