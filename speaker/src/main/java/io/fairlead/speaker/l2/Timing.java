package io.fairlead.speaker.l2;

/**
 * The speaker's two settings, and the intervals that follow from them.
 *
 * @param failoverMs the longest time from a holder's last sign of life to the takeover
 * @param burstRate ARP and NDP frames a second, when many addresses are checked or announced at once
 */
public record Timing(long failoverMs, int burstRate) {
    /** A stall of a second moves nothing. */
    public static final Timing DEFAULT = new Timing(1_500, 2000);

    /** How long a speaker that has vanished may leave an address unanswered on a live node. */
    public static final long RESTART_ALLOWANCE_MS = 10_000;

    /** The same for one that said that its pod is being replaced, since the new image may have to be pulled. */
    static final long REPLACEMENT_ALLOWANCE_MS = 120_000;

    /** Three of these make half a second, which a device that sleeps on Wi-Fi needs to hear a question and answer it. */
    static final long CHECK_INTERVAL_MS = 167;

    public long pingIntervalMs() {
        return Math.min(failoverMs / 2, 200);
    }

    /** Faster than watching needs, so that a firewall that passes this has room for the node's other watchers too. */
    long trialIntervalMs() {
        return pingIntervalMs() / 3;
    }

    /** The length of the rounds that follow a ping that goes unanswered. */
    long retryIntervalMs() {
        return Math.min(failoverMs / 16, 75);
    }

    /** The first round calls no witness, and the time of one more is left for timers that run late. */
    int roundsToFall() {
        return (int) ((failoverMs - pingIntervalMs()) / retryIntervalMs()) - 2;
    }

    /** The same on a path that is slow or loses frames. A quick setting then gives way, as far as the default. */
    int roundsToFall(long delayMs, boolean lossy) {
        long wanted = (lossy ? DEFAULT.roundsToFall() : roundsToFall()) + 4 * (delayMs / retryIntervalMs());
        long most = DEFAULT.roundsToFall() * DEFAULT.retryIntervalMs() / retryIntervalMs();
        return (int) Math.max(roundsToFall(), Math.min(wanted, most));
    }

    /** Between the probes for an address that is in use already, which only a partner is expected to answer. */
    long recheckIntervalMs() {
        return Math.min(failoverMs / 4, CHECK_INTERVAL_MS);
    }

    /** The least time between two ARP or NDP questions to witnesses. They leave half of the burst rate to others. */
    long witnessQuestionIntervalMs() {
        return Math.max(retryIntervalMs(), 2_000 / burstRate);
    }

    /** How long a standby leaves to each one before it. */
    long staggerMs() {
        return Math.min(failoverMs * 2, 1_000);
    }
}
