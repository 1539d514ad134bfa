package io.fairlead.speaker.dhcp;

import io.fairlead.model.time.Timers;
import java.util.Random;

/** The messages of one exchange with a server that have gone unanswered. Every wait starts when a message is sent. */
final class Tries {
    static final long FIRST_WAIT_MS = 1_000;
    private static final int MOST_DOUBLINGS = 5;
    private static final long LONGEST_WAIT_MS = 2 * backoffMs(MOST_DOUBLINGS);

    /** ISC dhcpd pings an address for a second before it offers it. */
    private static final long SHORTEST_WAIT_MS = 1_200;

    private final Random random;
    private int transaction;
    private int count;
    private long firstMs;
    private long lastMs;
    private long nextMs;

    Tries(Random random) {
        this.random = random;
    }

    static long backoffMs(int times) {
        return FIRST_WAIT_MS << Math.min(times, MOST_DOUBLINGS);
    }

    int count() {
        return count;
    }

    int transaction() {
        return transaction;
    }

    long firstMs() {
        return firstMs;
    }

    /** How long it had been trying when it last did. Relays and standby servers act only once this has grown. */
    int seconds() {
        return Math.clamp((lastMs - firstMs) / 1000, 0, 0xffff);
    }

    /** A clock that is set back does not put the next try off. */
    long nextMs(long nowMs) {
        return nextMs > nowMs + LONGEST_WAIT_MS ? nowMs : nextMs;
    }

    void restartAt(long atMs) {
        count = 0;
        nextMs = atMs;
    }

    void nextBy(long latestMs) {
        nextMs = Math.min(nextMs, latestMs);
    }

    /** Repeats keep the transaction, so that a slow server's answer to an earlier one still counts. */
    void sent(long nowMs) {
        if (count == 0) {
            transaction = random.nextInt();
        }
        sentInReply(nowMs);
    }

    /** The request for an offer goes on with that offer's transaction. */
    void sentInReply(long nowMs) {
        firstMs = count == 0 ? nowMs : firstMs;
        lastMs = nowMs;
        long waitMs = Math.max(SHORTEST_WAIT_MS, Timers.IN_USE.dhcpRetryMs(backoffMs(count++)));
        nextMs = nowMs + waitMs + random.nextLong(waitMs / 8);
    }
}
