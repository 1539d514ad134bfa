package io.fairlead.bgp.session;

import org.jspecify.annotations.Nullable;

/** What has gone wrong with one session: which trouble to tell of, and how long to wait before the next attempt. */
final class Setbacks {
    private static final long FIRST_WAIT_MS = 500;
    /** A session that has lasted this long was not failing in a loop. */
    private static final long STABLE_MS = 10_000;

    /** A router that restarts waits for its neighbours, and must not find one of them asleep. */
    private static final long EAGER_FOR_MS = 60_000;

    private static final long EAGER_WAIT_MS = 1_000;
    /** A router turns a neighbour away while it clears up its last session. */
    private static final long CLEARING_MS = 5_000;

    private static final int TIME_OUTS_THAT_COUNT = 3;

    private @Nullable Trouble trouble;
    private int failures;
    private int shortSessions;
    private int timeOuts;
    private long drops;
    private long eagerUntilMs = Long.MIN_VALUE;
    private long clearedAtMs = Long.MIN_VALUE;

    @Nullable
    Trouble trouble() {
        return trouble;
    }

    long drops() {
        return drops;
    }

    /** Whether the router takes connections, and has given no reason for making no session of them. */
    boolean mayAwaitBfd() {
        Trouble known = trouble;
        return known == null || known.kind() == Trouble.Kind.Rejected || known.kind() == Trouble.Kind.HoldTimeExpired;
    }

    /** For a session that has come up, or has new settings. */
    void forget() {
        trouble = null;
        failures = 0;
    }

    /** Fairlead has ended a session in order to open it again. */
    void reopened(long nowMs) {
        eagerUntilMs = nowMs + EAGER_FOR_MS;
        clearedAtMs = nowMs + CLEARING_MS;
    }

    /** An established session has failed. */
    void dropped(long lastedMs, long nowMs) {
        drops++;
        shortSessions = lastedMs >= STABLE_MS ? 0 : shortSessions;
        failures = shortSessions++;
        eagerUntilMs = nowMs + EAGER_FOR_MS;
    }

    /** Returns the time to wait. */
    long failed(Trouble why, long nowMs) {
        timeOuts = why.kind() == Trouble.Kind.TimedOut ? timeOuts + 1 : 0;
        if (isNews(why.kind(), nowMs)) {
            trouble = why;
        }
        return why.kind().needsNoDial() || (nowMs < eagerUntilMs && why.kind().fitsARestart())
                ? EAGER_WAIT_MS
                : FIRST_WAIT_MS << Math.min(failures++, 16);
    }

    private boolean isNews(Trouble.Kind kind, long nowMs) {
        Trouble known = trouble;
        if (kind == Trouble.Kind.Rejected) {
            // After an error, routers turn a neighbour away for a while. That must not hide the error itself.
            return known == null ? nowMs >= clearedAtMs : !known.kind().lingers();
        }
        // Kernels limit the rate of "host unreachable", so some attempts at an absent router just time out.
        return kind != Trouble.Kind.TimedOut
                || known == null
                || known.kind() != Trouble.Kind.Unreachable
                || timeOuts >= TIME_OUTS_THAT_COUNT;
    }
}
