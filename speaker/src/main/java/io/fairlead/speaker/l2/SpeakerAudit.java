package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import org.jspecify.annotations.Nullable;

/**
 * Judges the speaker of a live node. It asks for one of that node's addresses now and then, which only the speaker can
 * answer, and notes what the speaker's pings say that it is about to do.
 */
final class SpeakerAudit {
    private static final long INTERVAL_MS = 3_000;
    private static final long RETRY_MS = 1_000;

    /** One question is always on its way. */
    private static final int MISSES_TO_BE_AWAY = 2;

    /** On a link that loses frames, ten questions in a row go astray now and then. */
    private static final int LOSSY_MISSES_TO_FAIL = 40;

    private final PartnerWatch watch;
    private @Nullable Ip asked;
    private Backlog backlog = new Backlog();
    private int misses;
    private boolean foundSilent;
    private Beat.Intent intent = Beat.Intent.STAYING;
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

    boolean isShuttingDown() {
        return intent == Beat.Intent.SHUTTING_DOWN;
    }

    /** Whether the node forwards, and has no speaker to answer for its addresses. */
    boolean isAway() {
        return watch.isUp() && !isShuttingDown() && (intent == Beat.Intent.RESTARTING || misses >= MISSES_TO_BE_AWAY);
    }

    private boolean isOverdue(long nowMs) {
        long allowedMs =
                intent == Beat.Intent.RESTARTING ? Timing.REPLACEMENT_ALLOWANCE_MS : Timing.RESTART_ALLOWANCE_MS;
        return misses * RETRY_MS >= allowedMs && (misses >= LOSSY_MISSES_TO_FAIL || !watch.path.isLossy(nowMs));
    }

    /** The allowance for a new pod does not outlast a reboot. */
    void nodeFell() {
        intent = isShuttingDown() ? intent : Beat.Intent.STAYING;
    }

    void step(long nowMs) {
        Holdings holdings = watch.segment.station.holdings();
        Holding current = holdings.get(asked);
        if (misses == 0 || current == null || !current.reliesOn(watch)) {
            current = holdings.nextAfter(asked, holding -> holding.reliesOn(watch));
        }
        if (current == null || !watch.isUp()) {
            restart(nowMs);
        } else if (isOverdue(nowMs) && !backlog.isRead(watch.segment)) {
            dueMs = nowMs + watch.segment.station.timing().retryIntervalMs();
        } else if (isOverdue(nowMs)) {
            restart(nowMs);
            foundSilent = true;
            watch.fell("is up, but its speaker does not answer", nowMs);
        } else {
            asked = current.at.address;
            misses++;
            dueMs = nowMs + RETRY_MS;
            watch.segment.send(watch.segment.question(watch.mac, asked, null));
        }
    }

    /** A speaker that is busy checking or announcing other addresses is alive too. */
    void heard(Frame frame, long nowMs) {
        if (frame.kind() == Frame.Kind.PING) {
            intends(frame.beat() == null ? Beat.Intent.STAYING : frame.beat().intent(), nowMs);
            return;
        }
        boolean answered = frame.kind() != Frame.Kind.ASK && frame.subject().equals(asked);
        boolean busy = frame.mark() != null && frame.to().isGroup();
        if (misses > 0 && (answered || busy)) {
            restart(nowMs);
        }
    }

    private void intends(Beat.Intent told, long nowMs) {
        if (told == intent) {
            return;
        }
        boolean wasShuttingDown = isShuttingDown();
        intent = told;
        restart(nowMs);
        if (isShuttingDown()) {
            watch.fell("is shutting down", nowMs);
        } else if (wasShuttingDown) {
            watch.returned(nowMs);
        }
    }

    void restart(long nowMs) {
        backlog = new Backlog();
        misses = 0;
        foundSilent = false;
        dueMs = nowMs + INTERVAL_MS;
    }
}
