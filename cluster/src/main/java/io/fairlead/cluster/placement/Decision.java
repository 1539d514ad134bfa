package io.fairlead.cluster.placement;

import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.Move;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.model.claim.MoveCause;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where an address should be, and why.
 *
 * @param input what it was decided from, with the placement that the claim has so far
 * @param present the node that holds the address so far, if it still runs a speaker
 * @param moves the oldest first. There are two when a standby has taken over and cannot keep the address either.
 * @param deadEnd if the address needs a holder and gets none: the words of the first criterion that every node failed
 * @param pinObstacle if it is neither on the node that it is pinned to nor going there: the words of the first criterion
 *     that this node failed
 * @param local whether it stands until a node that the placement names changes its state, or any node its
 *     {@link NodeFacts#isSetUpLike set-up}
 */
public record Decision(
        PlacementInput input,
        @Nullable Candidate present,
        Placement placement,
        List<Step> moves,
        @Nullable Finding deadEnd,
        @Nullable String pinObstacle,
        boolean local) {

    /**
     * A move that has yet to be recorded.
     *
     * @param flaw what is wrong with the node that it leaves, if that is the cause
     */
    public record Step(@Nullable String from, @Nullable String to, MoveCause cause, Fitness.@Nullable Flaw flaw) {

        public Move at(Instant time) {
            return Move.of(time, from, to, cause.name());
        }
    }
}
