package io.fairlead.model.claim;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change of the node that answers for an address. A null node means that none answered.
 *
 * @param cause the name of a {@link MoveCause}, which may be one that only a later release knows
 */
public record Move(
        Instant at, @Nullable String from, @Nullable String to, String cause) {
    /** Completes "It moved because". */
    public String why() {
        return MoveCause.named(cause)
                .map(known -> known.describe(String.valueOf(from), String.valueOf(to)))
                .orElse("of " + cause);
    }
}
