package io.fairlead.cli.route;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a Lease says of its holder. */
public final class OperatorLease {

    /** Its time stamps are by another machine's clock. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(15);

    private OperatorLease() {}

    public static boolean isHeld(@Nullable String holder, Instant runsOut, Instant now) {
        return holder != null && !holder.isEmpty() && now.isBefore(runsOut.plus(CLOCK_SLACK));
    }
}
