package io.fairlead.cli.route;

import static java.util.Objects.requireNonNullElse;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides whether the tunnel writes one Service's status, in such a way that it never fights over it. */
public final class Tenure {
    /** How long a running operator has to take up a Service without a class. */
    static final long OPERATOR_FIRST_MS = 3_000;

    private boolean held;
    private @Nullable Long vacantSinceMs;

    /** {@code operatorRuns} is asked only when it matters. */
    public boolean mayWrite(StatusOwner owner, boolean classless, BooleanSupplier operatorRuns, long nowMs) {
        long since = requireNonNullElse(vacantSinceMs, nowMs);
        vacantSinceMs = owner == StatusOwner.NOBODY ? Long.valueOf(since) : null;
        held |= owner == StatusOwner.THIS_TUNNEL;
        return switch (owner) {
            case THIS_TUNNEL -> true;
            case NOBODY -> !classless || nowMs - since >= OPERATOR_FIRST_MS || !operatorRuns.getAsBoolean();
            // The other may have crashed, so it is replaced once. If it writes again, it keeps the status.
            case OTHER_TUNNEL -> !held;
            case OTHER_ADDRESS -> !classless && !held;
            case OPERATOR_REFUSAL -> !classless || !operatorRuns.getAsBoolean();
        };
    }
}
