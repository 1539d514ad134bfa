package io.fairlead.operator.allocation;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.pools.Refusal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a Service stands in one family.
 *
 * @param held the claim of the address that is in its status and may stay there
 * @param next the claim of the address that is to take its place
 * @param refusal why it cannot have what it asks for
 * @param awaitedPool the pool in which it waits for a DHCP lease
 */
record Slot(
        Family family,
        @Nullable Claim held,
        @Nullable Claim next,
        @Nullable Refusal refusal,
        @Nullable String awaitedPool) {
    Slot(Family family, @Nullable Claim held, @Nullable Claim next, @Nullable Refusal refusal) {
        this(family, held, next, refusal, null);
    }

    boolean isGaining() {
        return next != null && refusal == null;
    }

    /** Whether something is wrong with the DHCP lease that it waits for. */
    boolean hasLeaseFault() {
        return awaitedPool != null && refusal != null && refusal.reason().warns();
    }

    Stream<Claim> claims() {
        return Stream.concat(Stream.ofNullable(held), Stream.ofNullable(next));
    }

    Slot withoutNext() {
        return new Slot(family, held, null, refusal);
    }
}
