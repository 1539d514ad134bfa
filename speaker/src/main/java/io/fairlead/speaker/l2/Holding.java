package io.fairlead.speaker.l2;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One address on one node.
 *
 * <pre>
 *            holder fell, ordered here             free
 *   STANDBY --------------------------> CHECKING ------> ANSWERING (or CHECKED, for a checker)
 *      ^          a partner answers         |  ^  ^    deaf, link reset   |
 *      +---------------------------------+  |  +-----------------------+
 *      |                 a stranger answers v                          |
 *      |                                 BLOCKED                       |
 *      +------------------- a partner's mark wins ------------------------+
 * </pre>
 *
 * The first standby of a holder that has just fallen, and a node that the operator hands an address to, skip CHECKING.
 */
final class Holding {
    private static final int CHECK_PROBES = 3;
    private static final long REANNOUNCE_AFTER_MS = 100;
    private static final long DISPUTE_INTERVAL_MS = 500;
    private static final int DISPUTE_PROBES = 4;
    private static final long RECHECK_MS = 2_000;
    private static final int MAX_TERM_JUMP = 1_000_000;

    private enum State {
        STANDBY,
        CHECKING,
        ANSWERING,
        CHECKED,
        BLOCKED
    }

    final Ip address;

    private final Station station;
    private final Announcements announcements;
    private final Conflict conflict = new Conflict(this::log);
    private Assignment assignment;
    private @Nullable Segment segment;
    private Map<String, PartnerWatch> watches = Map.of();

    private State state = State.STANDBY;
    private int term = -1;
    private @Nullable String reporter;
    /** Whether some node has announced it. From then on a stranger's answer is reported, and no longer blocks it. */
    private boolean established;

    private @Nullable Vacancy vacancy;
    private int probesLeft;
    private int disputeProbes;
    private @Nullable BooleanSupplier answersRead;
    private @Nullable Frame waitingAsk;
    private @Nullable ClaimStatus reported;

    Holding(Station station, Assignment assignment) {
        this.station = station;
        this.assignment = assignment;
        this.address = assignment.address();
        this.announcements = new Announcements(address.family());
    }

    Assignment assignment() {
        return assignment;
    }

    @Nullable
    Segment segment() {
        return segment;
    }

    Collection<PartnerWatch> watches() {
        return watches.values();
    }

    boolean isAnswering() {
        return state == State.ANSWERING;
    }

    boolean hasConflict() {
        return conflict.mac() != null && state != State.CHECKING;
    }

    boolean reliesOn(PartnerWatch watch) {
        return state == State.STANDBY && established && watch.equals(watchOf(reporter));
    }

    private @Nullable PartnerWatch watchOf(@Nullable String node) {
        return node == null ? null : watches.get(node);
    }

    private boolean isMe(@Nullable String node) {
        return station.node().equals(node);
    }

    private boolean isCandidate() {
        return assignment.placement().candidates().contains(station.node());
    }

    /** Whether the API server names another node, and knows at least as much as this one. */
    boolean isOverruled() {
        return !isMe(assignment.reporter()) && assignment.term() >= term;
    }

    // --- News from the cluster

    void assign(Assignment fresh, long nowMs) {
        boolean news = fresh.term() > term
                || (fresh.term() == term && !Objects.equals(fresh.reporter(), assignment.reporter()));
        assignment = fresh;
        established |= fresh.wasAnnounced();
        if (!fresh.conflictCheck()) {
            conflict.forget();
        }
        if (state == State.ANSWERING && fresh.placement().holder() != null) {
            if (news && isMe(fresh.reporter())) {
                term = fresh.term();
                announce(nowMs);
            }
        } else if (news || state == State.ANSWERING || (state == State.BLOCKED && !fresh.conflictCheck())) {
            standBy(fresh.reporter(), fresh.term(), nowMs);
        }
        wake(nowMs);
        report();
    }

    /** Follows the link that the address belongs on, and the nodes to watch there. */
    void attach(@Nullable Segment chosen, long nowMs) {
        if (!Objects.equals(chosen, segment)) {
            if (segment != null) {
                station.effects().listen(segment.link().name(), address, false);
            }
            segment = chosen;
            if (chosen != null) {
                station.effects().listen(chosen.link().name(), address, true);
            }
            recheck(nowMs);
        }
        Map<String, PartnerWatch> fresh = new LinkedHashMap<>();
        Stream.concat(assignment.placement().candidates().stream(), Stream.ofNullable(reporter))
                .filter(node -> chosen != null && !isMe(node))
                .forEach(node -> Link.choose(
                                station.partners().linksOf(node),
                                address,
                                assignment.placement().interfacesOf(node))
                        .flatMap(theirs -> requireNonNull(chosen).watch(node, theirs, nowMs))
                        .ifPresent(watch -> fresh.put(node, watch)));
        watches = Map.copyOf(fresh);
        wake(nowMs);
    }

    void drop(long nowMs) {
        if (state == State.ANSWERING) {
            log("no longer answering");
        }
        state = State.STANDBY;
        attach(null, nowMs);
        station.agenda().set(this, Agenda.NEVER);
        report();
    }

    // --- News from the segment

    /** After a spell in which another node may have taken over unheard. */
    void recheck(long nowMs) {
        if (state == State.STANDBY) {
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
            vacancy = new Vacancy(nowMs, watch.fellJustNow());
        }
        if (state == State.STANDBY && vacancy != null) {
            station.agenda().set(this, nowMs);
        }
    }

    void partnerReturned(PartnerWatch watch, long nowMs) {
        if (reliesOn(watch)) {
            vacancy = null;
        } else if (state == State.ANSWERING && watches.containsValue(watch)) {
            probe(2, nowMs);
        }
    }

    /** Asks the segment whether anyone else answers. */
    void inspect(long nowMs) {
        if (state == State.ANSWERING) {
            conflict.question();
            probe(hasConflict() ? CHECK_PROBES : 1, nowMs);
        } else if (hasConflict()) {
            check(nowMs);
        }
    }

    void asked(Frame ask, long nowMs) {
        if (state == State.ANSWERING) {
            answer(ask, mark(nowMs));
        } else if (state == State.CHECKING && station.partners().nodeWith(ask.from()) == null && ask.other() != null) {
            waitingAsk = ask;
        }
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
                && state != State.STANDBY
                && isOverruled()
                && partner.equals(assignment.reporter())) {
            // Some access points rewrite ARP and lose the mark. The API server's word decides then.
            standBy(partner, assignment.term(), nowMs);
        } else if (state != State.STANDBY && assignment.conflictCheck()) {
            claimedByStranger(frame.from());
        }
        report();
    }

    private void claimedByPartner(String partner, Mark theirs, Frame frame, long nowMs) {
        if (state != State.ANSWERING) {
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

                answer(
                        new Frame(Frame.Kind.ASK, frame.from(), frame.to(), address, address, null),
                        new Mark(Mark.Standing.LEAVING, term));
            }
            follow(partner, theirs, nowMs);
        }
    }

    private void follow(String partner, Mark theirs, long nowMs) {
        PartnerWatch former = watchOf(reporter);
        if (former != null && !partner.equals(reporter)) {
            former.rescueHeardMs = nowMs;
        }
        established = true;
        standBy(partner, theirs.term(), nowMs + RECHECK_MS);
        if (!watches.containsKey(partner)) {
            attach(segment, nowMs);
        }
    }

    private void claimedByStranger(Mac mac) {
        // A node's kernel answers for every Service under IPVS, so another address would fare no better.
        if (state != State.ANSWERING && !established && station.partners().nodeWith(mac) == null) {
            if (!conflict.heard(mac) && state != State.BLOCKED) {
                conflict.forget();
                conflict.heard(mac);
            }
            state = State.BLOCKED;
            station.agenda().set(this, Agenda.NEVER);
        } else if (conflict.heard(mac) && state == State.ANSWERING) {
            probesLeft = 0;
        }
    }

    // --- Timed work. Each step sends at most one frame, so that the agenda can pace them.

    void step(long nowMs) {
        Segment on = segment;
        if (on == null || on.isDeaf()) {
            return;
        }
        switch (state) {
            case STANDBY -> stepStandby(nowMs);
            case CHECKING -> stepChecking(on, nowMs);
            case ANSWERING -> stepAnswering(on, nowMs);
            case CHECKED, BLOCKED -> {}
        }
        report();
    }

    private void stepStandby(long nowMs) {
        if (isMe(assignment.reporter()) && assignment.term() >= term) {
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
        PartnerWatch watch = watchOf(reporter);
        if (watch == null || !established || !isCandidate()) {
            return;
        }
        if (watch.isDown() && vacancy == null) {
            vacancy = new Vacancy(nowMs, false);
        }
        Vacancy vacant = vacancy;
        if (vacant == null) {
            return;
        }
        List<String> before = assignment.placement().candidates().stream()
                .takeWhile(node -> !isMe(node))
                .filter(node -> !node.equals(reporter))
                .toList();
        long turnMs = vacant.turnMs(
                watch, before.stream().flatMap(node -> Stream.ofNullable(watches.get(node))), station.timing());
        if (nowMs < turnMs) {
            station.agenda().set(this, turnMs);
        } else if (before.isEmpty() && vacant.witnessed()) {
            take(nowMs);
        } else {
            check(nowMs);
        }
    }

    private void stepChecking(Segment on, long nowMs) {
        if (probesLeft > 0) {
            probesLeft--;
            send(on, Frame.ask(on.link(), Mac.BROADCAST, address, new Mark(Mark.Standing.CHECKING, term)), nowMs);
            station.agenda().set(this, nowMs + station.timing().checkIntervalMs());
            return;
        }
        // On a slow node, or in a cold JVM, an answer may still be waiting in the kernel's buffer.
        if (answersRead == null) {
            answersRead = station.effects().catchUp(on.link().name());
        }
        if (!answersRead.getAsBoolean()) {
            station.agenda().set(this, nowMs + station.timing().retryIntervalMs());
            return;
        }
        conflict.settle();
        if (isMe(assignment.placement().checker())) {
            state = State.CHECKED;
        } else {
            take(nowMs);
        }
    }

    private void stepAnswering(Segment on, long nowMs) {
        if (probesLeft > 0 && announcements.haveBegun()) {
            probesLeft--;
            send(on, Frame.ask(on.link(), Mac.BROADCAST, address, null), nowMs);
            station.agenda().set(this, nowMs + station.timing().checkIntervalMs());
            return;
        }
        conflict.settle();
        if (!announcements.areOver()) {
            if (nowMs >= announcements.dueMs()) {
                send(
                        on,
                        new Frame(
                                announcements.next(nowMs), on.link().mac(), Mac.BROADCAST, address, null, mark(nowMs)),
                        nowMs);
            }
            station.agenda().set(this, announcements.areOver() ? nowMs : announcements.dueMs());
        } else if (isOverruled() && isCandidate()) {
            dispute(on, nowMs);
        } else {
            disputeProbes = 0;
        }
    }

    /** The API server names another node. It is believed if that node answers, or cannot be on this segment. */
    private void dispute(Segment on, long nowMs) {
        PartnerWatch named = watchOf(assignment.reporter());
        station.agenda().set(this, nowMs + DISPUTE_INTERVAL_MS);
        if (named == null || !named.everHeard()) {
            if (assignment.isAcknowledged()) {
                standBy(assignment.reporter(), assignment.term(), nowMs);
            }
        } else if (named.isUp() && disputeProbes++ < DISPUTE_PROBES) {
            send(on, Frame.ask(on.link(), Mac.BROADCAST, address, null), nowMs);
        } else if (named.isUp()) {
            log("node " + named.node + " does not answer for it, so this node keeps it");
            term = assignment.term() + 1;
            announce(nowMs);
        }
    }

    // --- Moves

    private void standBy(@Nullable String node, int itsTerm, long dueMs) {
        if (state == State.ANSWERING) {
            log(node == null || isMe(node) ? "no longer answering" : "leaving it to node " + node);
        }
        state = State.STANDBY;
        reporter = node;
        term = itsTerm;
        vacancy = null;
        waitingAsk = null;
        conflict.forget();
        station.agenda().set(this, dueMs);
    }

    private void check(long nowMs) {
        state = State.CHECKING;
        probesLeft = CHECK_PROBES;
        answersRead = null;
        conflict.question();
        station.agenda().set(this, nowMs);
    }

    private void take(long nowMs) {
        log(
                isMe(reporter)
                        ? "answering on " + requireNonNull(segment).link().name()
                        : "taking over from node " + reporter);
        term = isMe(reporter) ? term : term + 1;
        reporter = station.node();
        state = State.ANSWERING;
        established = true;
        probesLeft = 0;
        announce(nowMs);
        // At once, rather than behind the other addresses that are waiting to be taken.
        stepAnswering(requireNonNull(segment), nowMs);
        if (waitingAsk != null) {
            answer(waitingAsk, mark(nowMs));
            waitingAsk = null;
        }
    }

    private void announce(long nowMs) {
        announcements.restart();
        disputeProbes = 0;
        station.agenda().set(this, nowMs);
    }

    private void probe(int count, long nowMs) {
        probesLeft = count;
        station.agenda().set(this, nowMs);
    }

    private void wake(long nowMs) {
        if (!station.agenda().has(this)) {
            station.agenda().set(this, nowMs);
        }
    }

    private Mark mark(long nowMs) {
        if (!isCandidate()) {
            return new Mark(Mark.Standing.LEAVING, term);
        }
        for (PartnerWatch watch : watches.values()) {
            if (watch.leftStranded(nowMs)) {
                return new Mark(Mark.Standing.STRANDED, term);
            }
        }
        return new Mark(Mark.Standing.SERVING, term);
    }

    private void answer(Frame ask, Mark mark) {
        Segment on = requireNonNull(segment);
        on.send(new Frame(Frame.Kind.ANSWER, on.link().mac(), ask.from(), address, ask.other(), mark));
    }

    private void send(Segment on, Frame frame, long nowMs) {
        on.send(frame);
        station.agenda().frameSent(nowMs);
    }

    private void report() {
        ClaimStatus status = switch (state) {
            case STANDBY -> null;
            case CHECKING -> reported;
            case ANSWERING -> status(ClaimStatus.State.Announced);
            case CHECKED -> status(ClaimStatus.State.Checked);
            case BLOCKED -> status(ClaimStatus.State.Blocked);
        };
        if (!Objects.equals(status, reported)) {
            reported = status;
            station.effects().report(address, status);
        }
    }

    private ClaimStatus status(ClaimStatus.State shown) {
        Mac rival = conflict.mac();
        return new ClaimStatus(
                station.node(),
                requireNonNull(segment).link().name(),
                term,
                shown,
                rival == null ? null : rival.toString(),
                rival == null ? null : station.partners().nodeWith(rival),
                List.of());
    }

    private void log(String decision) {
        station.effects().log(address + ": " + decision);
    }
}
