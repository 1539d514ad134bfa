package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Mac;
import io.fairlead.model.time.Timers;
import org.jspecify.annotations.Nullable;

/** Asks the segment who else answers for an address, and keeps a record of the stranger that does. */
final class ConflictCheck {
    private static final int PROBES = 3;
    /** So that a flood delays a takeover, and cannot prevent it. */
    private static final int MOST_REPEATS = 10;

    private final Attachment at;
    private @Nullable Mac stranger;
    /** Whether the stranger has yet to answer in this round, which it must to stay on record. */
    private boolean inDoubt;

    /** Whether the stranger had the address first, so that no node announces it. */
    private boolean blocked;

    private long absentSinceMs = Agenda.NEVER;
    private long intervalMs;
    private boolean unsettled;
    private int probesLeft;
    private Backlog backlog = new Backlog();
    private long droppedBefore;
    private int repeats;

    ConflictCheck(Attachment at) {
        this.at = at;
        intervalMs = at.station.timing().recheckIntervalMs();
    }

    boolean isBlocked() {
        return blocked;
    }

    void block() {
        blocked = true;
    }

    @Nullable
    Mac stranger() {
        return stranger;
    }

    /** Begins the round that comes before answering. */
    void begin(boolean established, long nowMs) {
        intervalMs = established ? at.station.timing().recheckIntervalMs() : Timing.CHECK_INTERVAL_MS;
        blocked &= !established;
        repeats = 0;
        inDoubt = true;
        probe(PROBES, nowMs);
    }

    /** Begins a round for an address that this node answers for. */
    void inspect(long nowMs) {
        inDoubt = true;
        probe(stranger == null ? 1 : PROBES, nowMs);
    }

    void probe(int count, long nowMs) {
        backlog = new Backlog();
        unsettled = true;
        probesLeft = count;
        at.stepAt(nowMs);
    }

    void stopProbing() {
        probesLeft = 0;
    }

    /** Returns false if the round has no probe left to send. */
    boolean sendProbe(@Nullable Mark mark, long nowMs) {
        if (probesLeft == 0) {
            return false;
        }
        probesLeft--;
        at.sendPaced(at.on().question(Mac.BROADCAST, at.address, mark), nowMs);
        at.stepAt(nowMs + intervalMs);
        return true;
    }

    /** Takes the round before answering one step further, and returns whether it is over. */
    boolean step(int term, long nowMs) {
        if (probesLeft == PROBES) {
            droppedBefore = dropped();
        }
        if (sendProbe(new Mark(Mark.Standing.CHECKING, term), nowMs)) {
            return false;
        }
        if (dropped() != droppedBefore && repeats++ < MOST_REPEATS) {
            probe(PROBES, nowMs);
            return false;
        }
        return settle(nowMs);
    }

    private long dropped() {
        return at.station.effects().framesDropped(at.on().link().name());
    }

    /**
     * The first stranger stays on record until it falls silent, or several would make the report flap. Returns whether
     * this is the one.
     */
    boolean heard(Mac sender) {
        if (stranger == null) {
            at.log(sender + " answers for it too");
            stranger = sender;
        }
        if (sender.equals(stranger)) {
            inDoubt = false;
            absentSinceMs = Agenda.NEVER;
        }
        return sender.equals(stranger);
    }

    /** Ends a round, unless answers may still be unread. Then it asks for another step. */
    boolean settle(long nowMs) {
        if (unsettled && !backlog.isRead(at.on())) {
            at.stepAt(nowMs + at.station.timing().retryIntervalMs());
            return false;
        }
        if (inDoubt && stranger != null) {
            absentSinceMs = Math.min(absentSinceMs, nowMs);
            if (!blocked || nowMs - absentSinceMs >= Timers.IN_USE.strangerAbsenceMs()) {
                at.log(stranger + " no longer answers for it");
                forget();
            }
        }
        inDoubt = false;
        unsettled = false;
        return true;
    }

    void forget() {
        stranger = null;
        blocked = false;
        absentSinceMs = Agenda.NEVER;
    }
}
