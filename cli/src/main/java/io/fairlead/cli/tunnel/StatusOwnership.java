package io.fairlead.cli.tunnel;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.cli.StatusAuthor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides whether the tunnel writes one Service's status, in such a way that it never fights over it. */
public final class StatusOwnership {
    /** How long a running operator has to take up a Service without a class. */
    static final long OPERATOR_FIRST_MS = 3_000;

    /** MetalLB erases the address of a Service that it cannot serve, as often as it is written. */
    private static final int MOST_REWRITES = 2;

    private boolean held;
    private int rewrites;
    private @Nullable Long vacantSinceMs;

    /** {@code operatorRuns} is asked only when it matters. */
    public boolean mayWrite(StatusAuthor author, boolean classless, BooleanSupplier operatorRuns, long nowMs) {
        long since = requireNonNullElse(vacantSinceMs, nowMs);
        vacantSinceMs = author == StatusAuthor.NOBODY || author == StatusAuthor.ERASED ? Long.valueOf(since) : null;
        held |= author == StatusAuthor.THIS_TUNNEL;
        BooleanSupplier free = () -> !classless || nowMs - since >= OPERATOR_FIRST_MS || !operatorRuns.getAsBoolean();
        return switch (author) {
            case THIS_TUNNEL -> true;
            case NOBODY -> free.getAsBoolean();
            case ERASED -> {
                boolean again = rewrites < MOST_REWRITES && free.getAsBoolean();
                rewrites += again ? 1 : 0;
                yield again;
            }
            // The other may have crashed, so it is replaced once. If it writes again, it keeps the status.
            case OTHER_TUNNEL -> !held;
            case OTHER_ADDRESS -> !classless && !held;
            case OPERATOR_REFUSAL -> !classless || !operatorRuns.getAsBoolean();
        };
    }
}
