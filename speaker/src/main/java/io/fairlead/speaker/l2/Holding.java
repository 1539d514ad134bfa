package io.fairlead.speaker.l2;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether this node holds one address. {@link ConflictCheck} asks the segment, and {@link AnnouncementSender} tell it.
 *
 * <pre>
 *           holder fell, ordered here             free
 *   Standby --------------------------> Checking ------> Answering (or Checked, for a checker)
 *      ^         a partner answers       |  ^  ^    deaf, link reset   |
 *      +---------------------------------+  |  +-----------------------+
 *      |                 a stranger answers v                          |
 *      |                                 Blocked                       |
 *      +------------------ a partner's mark wins ----------------------+
 * </pre>
 *
 * The first live standby of a holder that has just gone, and a node that the operator hands an address to, skip Checking.
 */
final class Holding {
    private static final long REANNOUNCE_AFTER_MS = 100;
    private static final long DISPUTE_INTERVAL_MS = 500;
    private static final int DISPUTE_PROBES = 4;
    private static final long RECHECK_MS = 2_000;
    private static final int MAX_TERM_JUMP = 1_000_000;

    private sealed interface State {}

    /** @param vacancy present once the holder has fallen */
    private record Standby(@Nullable Vacancy vacancy) implements State {}

    private record Checking() implements State {}

    private record Checked() implements State {}

    private record Blocked() implements State {}

    /** @param disputeProbes how often the node that the API server names instead has been asked */
    private record Answering(int disputeProbes) implements State {}

    /** @param witnessed whether this node saw the fall as it happened, so that nobody can have taken over yet */
    private record Vacancy(long sinceMs, boolean witnessed) {}

    final Attachment at;
    /** When a node that is no longer placed stops waiting for the next holder. */
    long leaveAtMs = Agenda.NEVER;

    private final Station station;
    private final ConflictCheck conflicts;
    private final AnnouncementSender announcements;
    private Assignment assignment;
    private State state = new Standby(null);
    private int term = -1;
    /** The holder, or else the checker, by this node's latest news from the API server or the wire. */
    private @Nullable String reporter;
    /** Whether some node has announced it. From then on a stranger's answer is reported, and no longer blocks it. */
    private boolean established;

    private Backlog disputeAnswers = new Backlog();
    private @Nullable Frame waitingAsk;
    private @Nullable ClaimStatus reported;

    Holding(Station station, Assignment assignment) {
        this.station = station;
        this.assignment = assignment;
        at = new Attachment(station, assignment.address());
        conflicts = new ConflictCheck(at);
        announcements = new AnnouncementSender(at);
    }

    Assignment assignment() {
        return assignment;
    }

    boolean isAnswering() {
        return state instanceof Answering;
    }

    boolean hasHeardStranger() {
        return conflicts.stranger() != null;
    }

    boolean hasConflict() {
        return hasHeardStranger() && !(state instanceof Checking);
    }

    boolean reliesOn(PartnerWatch watch) {
        return state instanceof Standby && established && watch.equals(at.watchOf(reporter));
    }

    /** Whether it answers, and a standby could take over. */
    boolean awaitsRelief() {
        return isAnswering() && at.watches.values().stream().anyMatch(Holding::canAnswer);
    }

    private boolean isCandidate() {
        return assignment.placement().candidates().contains(station.node());
    }

    /** Whether the API server names another node, and knows at least as much as this one. */
    boolean isOverruled() {
        return !station.is(assignment.reporter()) && assignment.term() >= term;
    }

    // --- News from the cluster

    void assign(Assignment fresh, long nowMs) {
        boolean news = fresh.term() > term
                || (fresh.term() == term && !Objects.equals(fresh.reporter(), assignment.reporter()));
        assignment = fresh;
        established |= fresh.wasAnnounced();
        if (!fresh.conflictCheck()) {
            conflicts.forget();
        }
        if (isAnswering() && fresh.placement().holder() != null) {
            if (news && station.is(fresh.reporter())) {
                term = fresh.term();
                announce(nowMs);
            }
        } else if (news || isAnswering() || (state instanceof Blocked && !fresh.conflictCheck())) {
            standBy(fresh.reporter(), fresh.term(), nowMs);
        }
        wake(nowMs);
        report();
    }

    /** Follows the link that the address belongs on, and the nodes to watch there. */
    void attach(@Nullable Segment chosen, List<Segment> mirrors, long nowMs) {
        if (!Objects.equals(chosen, at.segment) || !mirrors.equals(at.mirrors)) {
            at.moveTo(chosen, mirrors);
            recheck(nowMs);
        }
        at.watch(assignment.placement(), reporter, nowMs);
        wake(nowMs);
    }

    void drop() {
        standBy(null, term, Agenda.NEVER);
        at.moveTo(null, List.of());
        report();
    }

    // --- News from the segment

    /** After a spell in which another node may have taken over unheard. */
    void recheck(long nowMs) {
        if (state instanceof Standby) {
            wake(nowMs);
        } else {
            check(nowMs);
        }
    }

    /** Tells the standbys that the speaker lives, when their questions may not be getting through. */
    void showLife(long nowMs) {
        if (announcements.noneWithin(RECHECK_MS, nowMs)) {
            announce(nowMs);
        }
    }

    void partnerFell(PartnerWatch watch, long nowMs) {
        if (reliesOn(watch)) {
            state = new Standby(new Vacancy(nowMs, watch.wentJustNow()));
        }
        if (state instanceof Standby standby && standby.vacancy != null) {
            at.stepAt(nowMs);
        }
    }

    void partnerReturned(PartnerWatch watch, long nowMs) {
        if (reliesOn(watch)) {
            state = new Standby(null);
        } else if (isAnswering() && at.watches.containsValue(watch)) {
            conflicts.probe(2, nowMs);
        }
    }

    /** Asks the segment whether anyone else answers. */
    void inspect(long nowMs) {
        if (isAnswering()) {
            conflicts.inspect(nowMs);
        } else if (hasConflict()) {
            check(nowMs);
        }
    }

    void asked(Segment on, Frame ask, long nowMs) {
        if (assignment.routedOnly() && station.partners().nodeWith(ask.from()) == null) {
            return;
        }
        if (isAnswering()) {
            announcements.answer(on, ask.from(), ask.other(), mark(nowMs));
        } else if (state instanceof Checking
                && on.equals(at.segment)
                && station.partners().nodeWith(ask.from()) == null
                && ask.other() != null) {
            waitingAsk = ask;
        } else if (state instanceof Standby && on.equals(at.segment)) {
            answerForHolder(ask);
        }
    }

    /**
     * A standby gives the holder's MAC in two cases. While the holder's speaker is away, its node still forwards, and
     * clients must find it. And the holder's own kernel asks when it tries to forward what no Service's port matched, such
     * as a ping; with no answer it would tell the client that the address is unreachable.
     */
    private void answerForHolder(Frame ask) {
        PartnerWatch holder = at.watchOf(reporter);
        Ip asker = ask.other();
        if (holder == null || !established || asker == null || ask.mark() != null) {
            return;
        }
        boolean standsIn = holder.audit.isAway() && station.partners().nodeWith(ask.from()) == null;
        if ((standsIn || ask.from().equals(holder.mac))
                && aheadOfThisNode(holder).stream().map(at::watchOf).noneMatch(Holding::canAnswer)) {
            at.on().send(new Frame(Frame.Kind.ANSWER, holder.mac, ask.from(), at.address, asker, null));
        }
    }

    private static boolean canAnswer(@Nullable PartnerWatch standby) {
        return standby != null && standby.isUp() && !standby.isGone() && !standby.audit.isAway();
    }

    /** Another machine has said, or shown, that it has the address. */
    void claimed(Frame frame, long nowMs) {
        String partner = station.partners().nodeWith(frame.from());
        Mark mark = frame.kind() == Frame.Kind.ASK ? null : frame.mark();
        if (partner != null && mark != null) {
            if (mark.term() - MAX_TERM_JUMP <= term) {
                claimedByPartner(partner, mark, frame, nowMs);
            }
        } else if (partner != null
                && !(state instanceof Standby)
                && isOverruled()
                && partner.equals(assignment.reporter())) {
            // Some access points rewrite ARP and lose the mark. The API server's word decides then.
            standBy(partner, assignment.term(), nowMs);
        } else if (!(state instanceof Standby) && assignment.conflictCheck()) {
            claimedByStranger(frame.from());
        }
        report();
    }

    private void claimedByPartner(String partner, Mark theirs, Frame frame, long nowMs) {
        if (!isAnswering()) {
            if (theirs.claims()) {
                follow(partner, theirs, nowMs);
            }
        } else if (mark(nowMs).beats(theirs, station.node(), partner)) {
            if (theirs.term() >= term && theirs.claims()) {
                term = theirs.term() + 1;
            }
            if (announcements.noneWithin(REANNOUNCE_AFTER_MS, nowMs)) {
                announce(nowMs);
            }
        } else {
            if (!frame.to().isGroup()) {
                // The winner has only answered a probe. This tells it to announce, which repairs clients' caches.
                announcements.answer(at.on(), frame.from(), at.address, new Mark(Mark.Standing.LEAVING, term));
            }
            follow(partner, theirs, nowMs);
        }
    }

    private void follow(String partner, Mark theirs, long nowMs) {
        PartnerWatch former = at.watchOf(reporter);
        if (former != null && !partner.equals(reporter)) {
            former.rescueHeardMs = nowMs;
        }
        established = true;
        standBy(partner, theirs.term(), nowMs + RECHECK_MS);
        if (at.watchOf(partner) == null) {
            at.watch(assignment.placement(), partner, nowMs);
        }
    }

    private void claimedByStranger(Mac mac) {
        // A node's kernel answers for every Service under IPVS, so another address would fare no better.
        if (!isAnswering() && !established && station.partners().nodeWith(mac) == null) {
            if (!conflicts.heard(mac) && !(state instanceof Blocked)) {
                conflicts.forget();
                conflicts.heard(mac);
            }
            conflicts.block();
            state = new Blocked();
            at.stepAt(Agenda.NEVER);
        } else if (conflicts.heard(mac) && isAnswering()) {
            conflicts.stopProbing();
        }
    }

    // --- Timed work. Each step sends at most one frame, so that the agenda can pace them.

    void step(long nowMs) {
        if (at.segment == null || at.segment.isDeaf()) {
            return;
        }
        switch (state) {
            case Standby(var vacancy) -> stepStandby(vacancy, nowMs);
            case Checking _ -> stepChecking(nowMs);
            case Answering(int disputeProbes) -> stepAnswering(disputeProbes, nowMs);
            case Checked _, Blocked _ -> {}
        }
        report();
    }

    private void stepStandby(@Nullable Vacancy vacancy, long nowMs) {
        if (station.self().isShuttingDown()) {
            return;
        }
        if (station.is(assignment.reporter()) && assignment.term() >= term) {
            boolean ordered = !assignment.isAcknowledged() && isCandidate();
            reporter = station.node();
            term = assignment.term();
            if (ordered && (established || !assignment.conflictCheck())) {
                take(nowMs);
            } else {
                check(nowMs);
            }
            return;
        }
        PartnerWatch holder = at.watchOf(reporter);
        if (holder != null && established && isCandidate() && (vacancy != null || holder.isGone())) {
            takeOverInTurn(holder, requireNonNullElse(vacancy, new Vacancy(nowMs, false)), nowMs);
        }
    }

    /** The standbys that come before this node. While it is unfit, all of them do. */
    private List<String> aheadOfThisNode(PartnerWatch holder) {
        return assignment.placement().candidates().stream()
                .takeWhile(node -> station.isUnfit() || !station.is(node))
                .filter(node -> !station.is(node) && !node.equals(holder.node))
                .toList();
    }

    /** Each live standby that is ahead of this node gets its chance first. */
    private void takeOverInTurn(PartnerWatch fallen, Vacancy vacancy, long nowMs) {
        List<String> ahead = aheadOfThisNode(fallen);
        long live = ahead.stream().map(at::watchOf).filter(Holding::canAnswer).count();
        // While another standby is still working through the fallen node's addresses, the wait starts over.
        long turnMs = Math.max(vacancy.sinceMs, fallen.rescueHeardMs)
                + (station.isUnfit() && live > 0 ? live + 1 : live)
                        * station.timing().staggerMs();
        if (nowMs < turnMs) {
            state = new Standby(vacancy);
            at.stepAt(turnMs);
        } else if (vacancy.witnessed
                && ahead.stream().map(at::watchOf).allMatch(watch -> watch != null && watch.isGone())) {
            take(nowMs);
        } else {
            check(nowMs);
        }
    }

    private void stepChecking(long nowMs) {
        if (!conflicts.step(term, nowMs)) {
            return;
        }
        if (conflicts.isBlocked()) {
            state = new Blocked();
        } else if (station.is(assignment.placement().checker())) {
            state = new Checked();
        } else {
            take(nowMs);
        }
    }

    private void stepAnswering(int disputeProbes, long nowMs) {
        if (announcements.haveBegun() && (conflicts.sendProbe(null, nowMs) || !conflicts.settle(nowMs))) {
            return;
        }
        if (!announcements.areOver()) {
            announcements.step(mark(nowMs), nowMs);
        } else if (isOverruled() && isCandidate()) {
            dispute(disputeProbes, nowMs);
        } else {
            state = new Answering(0);
        }
    }

    /** The API server names another node. It is believed if that node answers, or cannot be on this segment. */
    private void dispute(int probes, long nowMs) {
        PartnerWatch named = at.watchOf(assignment.reporter());
        at.stepAt(nowMs + DISPUTE_INTERVAL_MS);
        if (named == null || !named.everHeard()) {
            if (assignment.isAcknowledged()) {
                standBy(assignment.reporter(), assignment.term(), nowMs);
            }
        } else if (named.isUp() && probes < DISPUTE_PROBES) {
            state = new Answering(probes + 1);
            disputeAnswers = new Backlog();
            at.sendPaced(at.on().question(Mac.BROADCAST, at.address, null), nowMs);
        } else if (named.isUp() && disputeAnswers.isRead(at.on())) {
            at.log("node " + named.node + " does not answer for it, so this node keeps it");
            term = assignment.term() + 1;
            announce(nowMs);
        }
    }

    // --- Moves

    private void standBy(@Nullable String node, int itsTerm, long dueMs) {
        if (isAnswering()) {
            at.log(node == null || station.is(node) ? "no longer answering" : "leaving it to node " + node);
        }
        state = new Standby(null);
        reporter = node;
        term = itsTerm;
        waitingAsk = null;
        conflicts.forget();
        at.stepAt(dueMs);
    }

    private void check(long nowMs) {
        state = new Checking();
        conflicts.begin(established, nowMs);
    }

    private void take(long nowMs) {
        at.log(station.is(reporter) ? "answering on " + at.on().link().name() : "taking over from node " + reporter);
        term = station.is(reporter) ? term : term + 1;
        reporter = station.node();
        established = true;
        conflicts.stopProbing();
        announce(nowMs);
        // At once, rather than behind the other addresses that are waiting to be taken.
        stepAnswering(0, nowMs);
        if (waitingAsk != null) {
            announcements.answer(at.on(), waitingAsk.from(), waitingAsk.other(), mark(nowMs));
            waitingAsk = null;
        }
    }

    private void announce(long nowMs) {
        state = new Answering(0);
        announcements.restart(nowMs);
    }

    private void wake(long nowMs) {
        station.agenda().setIfAbsent(at.address, nowMs);
    }

    private Mark mark(long nowMs) {
        if (!isCandidate() || station.self().isShuttingDown()) {
            return new Mark(Mark.Standing.LEAVING, term);
        }
        for (PartnerWatch watch : at.watches.values()) {
            if (watch.leftStranded(nowMs)) {
                return new Mark(Mark.Standing.STRANDED, term);
            }
        }
        return new Mark(Mark.Standing.SERVING, term);
    }

    private void report() {
        ClaimStatus status = switch (state) {
            case Standby _ -> null;
            case Checking _ -> reported;
            case Answering _ -> status(ClaimStatus.State.Announced);
            case Checked _ -> status(ClaimStatus.State.Checked);
            case Blocked _ -> status(ClaimStatus.State.Blocked);
        };
        if (!Objects.equals(status, reported)) {
            reported = status;
            station.effects().report(at.address, status);
        }
    }

    private ClaimStatus status(ClaimStatus.State shown) {
        Mac stranger = conflicts.stranger();
        return new ClaimStatus(
                station.node(),
                at.on().link().name(),
                term,
                shown,
                stranger == null ? null : stranger.toString(),
                stranger == null ? null : station.partners().nodeWith(stranger),
                List.of());
    }
}
