package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import org.jspecify.annotations.Nullable;

/** Asks a live node for one of its addresses now and then, which only its speaker can answer. */
final class SpeakerAudit {
    private static final long INTERVAL_MS = 3_000;
    private static final long RETRY_MS = 1_000;
    private static final int MISSES_TO_FAIL = (int) (Timing.RESTART_ALLOWANCE_MS / RETRY_MS);

    private final PartnerWatch watch;
    private @Nullable Ip asked;
    private Backlog backlog = new Backlog();
    private int misses;
    private boolean foundSilent;
    private long dueMs;

    SpeakerAudit(PartnerWatch watch, long nowMs) {
        this.watch = watch;
        this.dueMs = nowMs + INTERVAL_MS;
    }

    long dueMs() {
        return dueMs;
    }

    boolean foundSilent() {
        return foundSilent;
    }

    void step(long nowMs) {
        Holdings holdings = watch.segment.station.holdings();
        Holding current = holdings.get(asked);
        if (misses == 0 || current == null || !current.reliesOn(watch)) {
            current = holdings.nextAfter(asked, holding -> holding.reliesOn(watch));
        }
        if (current == null || !watch.isUp()) {
            restart(nowMs);
        } else if (misses >= MISSES_TO_FAIL && !backlog.isRead(watch.segment)) {
            dueMs = nowMs + watch.segment.station.timing().retryIntervalMs();
        } else if (misses >= MISSES_TO_FAIL) {
            restart(nowMs);
            foundSilent = true;
            watch.fell("is up, but its speaker does not answer", nowMs);
        } else {
            asked = current.at.address;
            misses++;
            dueMs = nowMs + RETRY_MS;
            watch.segment.ask(watch.mac, asked);
        }
    }

    /** A speaker that is busy checking or announcing other addresses is alive too. */
    void heard(Frame frame, long nowMs) {
        boolean answered = frame.kind() != Frame.Kind.ASK && frame.subject().equals(asked);
        boolean busy = frame.mark() != null && frame.to().isGroup();
        if (misses > 0 && (answered || busy)) {
            restart(nowMs);
        }
    }

    void restart(long nowMs) {
        backlog = new Backlog();
        misses = 0;
        foundSilent = false;
        dueMs = nowMs + INTERVAL_MS;
    }
}
