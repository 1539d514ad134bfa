package io.fairlead.speaker.l2;

/**
 * The speaker's two settings, and the intervals that follow from them.
 *
 * @param failoverMs from a holder's last sign of life to the takeover
 * @param burstRate ARP and NDP frames a second, when many addresses are checked or announced at once
 */
public record Timing(long failoverMs, int burstRate) {
    public static final Timing DEFAULT = new Timing(120, 2000);

    /** How long a speaker may leave an address unanswered on a live node. That is room for a restart. */
    static final long RESTART_ALLOWANCE_MS = 10_000;

    public long pingIntervalMs() {
        return failoverMs / 2;
    }

    /** Seven of these follow the ping that goes unanswered. */
    long retryIntervalMs() {
        return failoverMs / 16;
    }

    long checkIntervalMs() {
        return failoverMs / 4;
    }

    /** How long a standby leaves to each one before it. */
    long staggerMs() {
        return failoverMs * 2;
    }
}
