package io.fairlead.speaker.l2;

/** What the recent replies of one partner show of the way there and back: a queue, loss, or a firewall against pings. */
final class PathQuality {
    private static final long LOSS_REMEMBERED_MS = 10_000;
    private static final long LONGEST_DELAY_MS = 10_000;
    private static final int ARP_ONLY_REPLIES_TO_DISTRUST_PINGS = 3;

    /** Far more than the burst that a firewall with a rate limit lets through. */
    private static final int PONGS_IN_A_ROW_TO_TRUST_PINGS = 30;

    private boolean everReplied;
    private long delayMs;
    private long lossyUntilMs = Long.MIN_VALUE;
    private int arpOnlyReplies;
    private int pongsInARow;
    private boolean awaitsPong;

    /** Until the first reply, the path may be as slow as any. */
    int roundsToFall(Timing timing, long nowMs) {
        return timing.roundsToFall(everReplied ? delayMs : LONGEST_DELAY_MS, isLossy(nowMs));
    }

    boolean isLossy(long nowMs) {
        return nowMs < lossyUntilMs;
    }

    /** A peak fades over a few replies, so that one late read of this node's own is soon forgotten. */
    void delayed(long byMs) {
        delayMs = Math.max(Math.clamp(byMs, 0, LONGEST_DELAY_MS), delayMs * 7 / 8);
    }

    void lostAProbe(long nowMs) {
        lossyUntilMs = nowMs + LOSS_REMEMBERED_MS;
    }

    boolean dropsPings() {
        return arpOnlyReplies >= ARP_ONLY_REPLIES_TO_DISTRUST_PINGS;
    }

    /** While pings are distrusted they go on, as a trial. */
    void sentTrialPing() {
        pongsInARow = awaitsPong ? 0 : pongsInARow;
        awaitsPong = true;
    }

    void answeredPing() {
        everReplied = true;
        awaitsPong = false;
        if (!dropsPings() || ++pongsInARow >= PONGS_IN_A_ROW_TO_TRUST_PINGS) {
            trustPings();
        }
    }

    void answeredOnlyArp() {
        arpOnlyReplies = Math.min(arpOnlyReplies + 1, ARP_ONLY_REPLIES_TO_DISTRUST_PINGS);
    }

    void trustPings() {
        everReplied = true;
        arpOnlyReplies = 0;
        pongsInARow = 0;
    }
}
