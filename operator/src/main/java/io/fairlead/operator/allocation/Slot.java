package io.fairlead.operator.allocation;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.request.Refusal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a Service stands in one family.
 *
 * @param held the claim of the address that is in its status and may stay there
 * @param next the claim of the address that is to take its place
 * @param refusal why it cannot have what it asks for
 * @param awaitedPool the pool whose source has yet to come by its address
 * @param onNodes the nodes' own addresses, which are to take the place of its claims in every family
 */
record Slot(
        Family family,
        @Nullable Claim held,
        @Nullable Claim next,
        @Nullable Refusal refusal,
        @Nullable Pool awaitedPool,
        @Nullable NodeList onNodes) {
    Slot(Family family, @Nullable Claim held, @Nullable Claim next, @Nullable Refusal refusal) {
        this(family, held, next, refusal, null, null);
    }

    boolean isGaining() {
        return next != null && refusal == null;
    }

    /** Whether something is wrong with the source that it waits for. */
    boolean waitsInVain() {
        return awaitedPool != null && refusal != null && refusal.reason().warns();
    }

    Stream<Claim> claims() {
        return Stream.concat(Stream.ofNullable(held), Stream.ofNullable(next));
    }

    Slot withoutNext() {
        return new Slot(family, held, null, refusal);
    }
}
