package io.fairlead.speaker.dhcp;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseSpec.Answer;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.Loss;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.Obstacle;
import io.fairlead.api.v1beta1.DhcpLeaseStatus.State;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.time.Timers;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * One lease. An offer is requested only once the operator has accepted it, since only that knows every address in use.
 *
 * <pre>
 *            OFFER             accepted                ACK           NAK
 *   Asking --------> Offered -----------> Requesting -------> Bound -----> Reclaiming
 *      ^                | refused              | NAK, silence   | ^    ACK    |  |
 *      |                |                      |       expiry,  | +-----------+  | another address,
 *      |                |                      |       conflict |                | NAK, silence
 *      +----------------+----------------------+----------------+----------------+
 * </pre>
 *
 * A server that has lost its leases refuses a renewal, and then gives the same address again. So a refused address stays
 * in use while it is being reclaimed. Any phase can end in Released.
 */
public final class DhcpLeaseClient implements DhcpAsker {
    public static final long NEVER = Long.MAX_VALUE;
    private static final int TRIES_TO_JUDGE = 3;
    private static final long OFFER_LASTS_MS = 60_000;

    /** dnsmasq pings addresses one at a time, which can keep a client waiting for 18 s. */
    private static final long RECLAIM_MS = 30_000;

    /** A server sets each declined address aside, so a router that does proxy ARP must not make a lease decline them all. */
    private static final int MOST_DECLINES = 3;

    private enum Phase {
        ASKING,
        OFFERED,
        REQUESTING,
        BOUND,
        RECLAIMING,
        RELEASED
    }

    private final Random random;
    private final ServerInquiry inquiry;
    private final Tries tries;
    private DhcpOrder order;
    private @Nullable DhcpPart part;
    private Phase phase = Phase.ASKING;
    private @Nullable Grant grant;
    private @Nullable Loss loss;
    private @Nullable Ip former;
    private @Nullable Reply offer;

    /** The offer that was last requested, which the server may have granted unheard. */
    private @Nullable Reply requested;

    private @Nullable Obstacle obstacle;
    private int refusals;
    private int declines;
    private int rebindings;

    /** The secs of the last DISCOVER, which the request for its offer repeats. */
    private int searchSeconds;

    private long askedMs;
    private long inquireMs;
    private long reclaimEndsMs = NEVER;
    private long lostMs;
    private boolean renewsAtOnce;
    private boolean obstacleWithdrawn;

    public DhcpLeaseClient(DhcpLeaseSpec spec, Random random) {
        order = new DhcpOrder(spec);
        this.random = random;
        inquiry = new ServerInquiry(random.nextInt());
        tries = new Tries(random);
    }

    DhcpLeaseSpec spec() {
        return order.spec();
    }

    @Override
    public Optional<DhcpPart> part() {
        return Optional.ofNullable(part);
    }

    private boolean keeps() {
        return part != null && part.keeps();
    }

    private boolean holds() {
        return phase == Phase.BOUND || phase == Phase.RECLAIMING;
    }

    public boolean isReclaiming() {
        return phase == Phase.RECLAIMING;
    }

    /** That of the last grant, whether or not it holds. */
    public Optional<Ip> address() {
        return Optional.ofNullable(grant).map(Grant::address);
    }

    /** Until when the address may be announced. */
    public long validUntilMs() {
        return grant != null && holds() && !spec().release()
                ? Math.min(grant.expiresMs(), reclaimEndsMs)
                : Long.MIN_VALUE;
    }

    /** Whether a renewal should have been heard of by now. */
    boolean isOverdue(long nowMs) {
        return grant != null && !spec().release() && (phase != Phase.BOUND || nowMs >= grant.rebindMs());
    }

    /** Whether it has yet to send its first message. */
    boolean isNewcomer() {
        return phase == Phase.ASKING && tries.count() == 0 && grant == null && !spec().release();
    }

    /** Whether an offer or the operator's verdict should be coming any moment. */
    boolean isUnderWay() {
        return part != null
                && (phase == Phase.ASKING
                        ? tries.count() > 0 && tries.count() <= TRIES_TO_JUDGE
                        : phase == Phase.OFFERED
                                && order.answerTo(requireNonNull(offer).address()) == null);
    }

    // --- News from the cluster

    @Override
    public void order(DhcpLeaseSpec fresh, long nowMs) {
        renewsAtOnce |= !Objects.equals(fresh.hostname(), spec().hostname()) && keeps();
        if (!Objects.equals(fresh.server(), spec().server())) {
            inquiry.forget();
            tries.nextBy(nowMs);
        }
        order = new DhcpOrder(fresh);
    }

    @Override
    public void learn(DhcpLeaseStatus stored, long nowMs) {
        if (stored.state() == State.Released) {
            phase = Phase.RELEASED;
        }
        Grant theirs = stored.grant() == null ? null : Grant.of(stored.grant());
        if (theirs == null || (grant != null && theirs.grantedMs() < grant.grantedMs())) {
            return;
        }
        boolean later = grant == null || theirs.grantedMs() > grant.grantedMs();
        boolean bound = stored.state() == State.Bound;
        if (later || (!bound && holds())) {
            grant = theirs;
            loss = bound ? null : stored.loss();
            former = Ip.tryParse(stored.formerAddress()).orElse(null);
            obstacle = stored.obstacle();
            inquiry.forget();
            stored.otherServers().forEach(server -> inquiry.heard(Ip.parse(server)));
            if (phase != Phase.RELEASED) {
                // The keeper is already asking, or is waiting out a conflict.
                enter(bound ? Phase.BOUND : Phase.ASKING, nowMs + Timers.IN_USE.afterDhcpConflictMs());
            }
        }
        renewsAtOnce |= stored.grantIsInDoubt() && holds();
    }

    @Override
    public void assign(@Nullable DhcpPart fresh, long nowMs) {
        boolean takesOver = fresh != null && fresh.keeps() && !keeps();
        if ((takesOver && loss != Loss.Declined)
                || (fresh != null
                        && part != null
                        && !fresh.link().name().equals(part.link().name()))) {
            tries.nextBy(nowMs);
        }
        part = fresh;
    }

    // --- News from the wire

    private boolean listensTo(Ip server) {
        return part != null && order.allows(server);
    }

    @Override
    public boolean received(Reply reply, long nowMs) {
        if (!listensTo(reply.server())) {
            return false;
        }
        inquiry.received(reply, order.mac());
        if (!reply.client().equals(order.mac())) {
            return false;
        }
        if (reply.transaction() != tries.transaction()) {
            overheard(reply, nowMs);
            return false;
        }
        switch (reply.kind()) {
            case OFFER -> offered(reply, nowMs);
            case ACK -> acknowledged(reply, nowMs);
            case NAK -> refused(reply, nowMs);
        }
        return reply.kind() != Reply.Kind.NAK;
    }

    /** Any other server that thinks itself in charge refuses what it overhears. */
    private boolean isFromTheGrantor(Reply reply) {
        return holds() && reply.server().equals(requireNonNull(grant).server());
    }

    private boolean namesTheHeldAddress(Reply reply) {
        return requireNonNull(grant).address().equals(reply.address());
    }

    /** What the server tells another node. A standby that trusted a refused grant would take the holder's silence for its death. */
    private void overheard(Reply reply, long nowMs) {
        if (!isFromTheGrantor(reply)) {
            return;
        }
        if (reply.kind() == Reply.Kind.NAK && phase == Phase.BOUND) {
            reclaim(nowMs);
        } else if (reply.kind() == Reply.Kind.OFFER && !keeps() && !namesTheHeldAddress(reply)) {
            startOver(Loss.Refused, nowMs, Timers.IN_USE.keepersTurnMs());
        } else if (reply.kind() == Reply.Kind.ACK && isReclaiming() && !keeps() && namesTheHeldAddress(reply)) {
            enter(Phase.BOUND, nowMs);
        }
    }

    private void offered(Reply reply, long nowMs) {
        inquiry.heard(reply.server());
        if (reply.address() == null) {
            return;
        }
        if (isReclaiming() && offer == null && isFromTheGrantor(reply)) {
            if (namesTheHeldAddress(reply)) {
                offer = reply;
                tries.restartAt(nowMs);
                return;
            }
            startOver(Loss.Refused, nowMs, 0);
        }
        if (phase == Phase.ASKING) {
            enter(Phase.OFFERED, nowMs);
            offer = reply;
            obstacle = null;
        }
    }

    private void acknowledged(Reply reply, long nowMs) {
        Ip awaited = phase == Phase.REQUESTING
                ? requireNonNull(offer).address()
                : address().filter(_ -> holds()).orElse(null);
        if (tries.count() == 0
                || awaited == null
                || !awaited.equals(reply.address())
                || reply.leaseSeconds() < Grant.SHORTEST_SECONDS) {
            return;
        }
        if (holds()) {
            refusals = 0;
            declines = 0;
        } else {
            inquireMs = Math.max(inquireMs, nowMs + ServerInquiry.INTERVAL_MS);
            if (grant != null && loss != Loss.Declined) {
                former = grant.address().equals(awaited) ? null : grant.address();
            }
        }
        grant = Grant.of(reply, awaited, askedMs);
        loss = null;
        obstacle = null;
        obstacleWithdrawn = false;
        renewsAtOnce = false;
        requested = null;
        enter(Phase.BOUND, nowMs);
    }

    private void refused(Reply reply, long nowMs) {
        if (tries.count() == 0) {
            return;
        }
        if (phase == Phase.BOUND && isFromTheGrantor(reply)) {
            reclaim(nowMs);
        } else if (phase != Phase.OFFERED && offer != null && reply.server().equals(offer.server())) {
            requested = null;
            startOver(Loss.Refused, nowMs, Tries.backoffMs(refusals++));
        }
    }

    /** A server has answered another lease, so this one must not go on saying that none does while it waits its turn. */
    void serverAnswered(Ip server, long nowMs) {
        if ((obstacle == Obstacle.NoServer || obstacle == Obstacle.NoRenewal)
                && !obstacleWithdrawn
                && !isReclaiming()
                && listensTo(server)) {
            obstacle = null;
            obstacleWithdrawn = true;
            tries.restartAt(nowMs);
        }
    }

    private void enter(Phase next, long atMs) {
        phase = next;
        offer = null;
        rebindings = 0;
        reclaimEndsMs = NEVER;
        tries.restartAt(atMs);
    }

    private void reclaim(long nowMs) {
        enter(Phase.RECLAIMING, nowMs + (keeps() ? 0 : Timers.IN_USE.keepersTurnMs()));
    }

    private void startOver(Loss cause, long nowMs, long waitMs) {
        if (holds()) {
            loss = cause;
            lostMs = nowMs;
            obstacle = null;
            // What servers answered before the grant says nothing of those that there are now.
            inquiry.forget();
        }
        enter(Phase.ASKING, nowMs + waitMs);
    }

    // --- Timed work

    @Override
    public long dueMs(long nowMs) {
        if (part == null || phase == Phase.RELEASED) {
            return NEVER;
        }
        if (spec().release()) {
            return nowMs;
        }
        long next = tries.nextMs(nowMs);
        return switch (phase) {
            case OFFERED ->
                switch (order.answerTo(requireNonNull(offer).address())) {
                    case Take -> next;
                    case Decline, Pass -> next + Tries.backoffMs(refusals);
                    case null -> next + OFFER_LASTS_MS;
                };
            case BOUND -> isInConflict() ? nowMs : Math.min(renewalMs(next, nowMs), hasRival() ? inquireMs : NEVER);
            case RECLAIMING -> Math.min(next, reclaimEndsMs);
            case ASKING, REQUESTING, RELEASED -> next;
        };
    }

    @Override
    public Urgency urgency() {
        if (spec().release()) {
            return Urgency.RELEASE;
        }
        return switch (phase) {
            case OFFERED, REQUESTING, RECLAIMING -> Urgency.ANSWER;
            case BOUND -> Urgency.RENEWAL;
            case ASKING, RELEASED -> Urgency.SEARCH;
        };
    }

    private long renewalMs(long next, long nowMs) {
        if (tries.count() > 0) {
            return next;
        }
        Grant held = requireNonNull(grant);
        return renewsAtOnce ? nowMs : keeps() ? held.renewMs() : held.rebindMs();
    }

    private boolean isInConflict() {
        return keeps() && order.answerTo(requireNonNull(grant).address()) == Answer.Decline;
    }

    /** Asking again is what ends the warning, once the other server has been turned off. */
    private boolean hasRival() {
        return keeps()
                && !inquiry.serversOtherThan(requireNonNull(grant).server()).isEmpty();
    }

    @Override
    public Optional<Query> step(long nowMs, boolean serverIsBusy) {
        if (spec().release()) {
            Optional<Query> farewell = farewell();
            phase = Phase.RELEASED;
            return farewell;
        }
        return switch (phase) {
            case ASKING -> Optional.of(search(nowMs, serverIsBusy));
            case OFFERED, REQUESTING -> answerOffer(requireNonNull(offer), nowMs);
            case BOUND -> maintain(requireNonNull(grant), nowMs, serverIsBusy);
            case RECLAIMING -> askAgainFor(requireNonNull(grant), nowMs);
            case RELEASED -> Optional.empty();
        };
    }

    private Query search(long nowMs, boolean serverIsBusy) {
        int unanswered = tries.count();
        if (unanswered >= TRIES_TO_JUDGE && !inquiry.isAsking()) {
            Obstacle found = inquiry.obstacle();
            // A standby server, or a relay with a delay, offers only to a client that has been asking for a while.
            boolean tooSoon = found == Obstacle.NoOffer
                    ? unanswered == TRIES_TO_JUDGE
                    : found == Obstacle.NoServer && serverIsBusy;
            obstacle = tooSoon ? obstacle : found;
        }
        Optional<Query> inform = unanswered + 1 >= TRIES_TO_JUDGE
                ? inquiry.next(requireNonNull(part).link(), order.mac())
                : Optional.empty();
        return inform.orElseGet(() -> discover(order.preferred(address()), nowMs));
    }

    private Query discover(@Nullable Ip wanted, long nowMs) {
        tries.sent(nowMs);
        if (loss == Loss.Expired || isReclaiming()) {
            tries.nextBy(nowMs + Timers.IN_USE.lostLeaseRetryMs());
        }
        searchSeconds = tries.seconds();
        return Query.discover(tries, order.mac(), wanted, spec().hostname());
    }

    private Optional<Query> answerOffer(Reply offered, long nowMs) {
        Answer answer = order.answerTo(offered.address());
        if (answer == Answer.Take && tries.count() <= TRIES_TO_JUDGE) {
            phase = Phase.REQUESTING;
            return Optional.of(request(offered, nowMs));
        }
        refusals++;
        enter(Phase.ASKING, nowMs);
        return answer == Answer.Decline && declines < MOST_DECLINES
                ? Optional.of(decline(offered.address(), offered.server()))
                : Optional.empty();
    }

    private Query request(Reply offered, long nowMs) {
        tries.sentInReply(nowMs);
        askedMs = tries.firstMs();
        requested = offered;
        return Query.request(offered, searchSeconds, spec().hostname());
    }

    private Query decline(@Nullable Ip address, Ip server) {
        declines++;
        return Query.decline(tries.transaction(), order.mac(), address, server);
    }

    private Optional<Query> farewell() {
        if (holds()) {
            Grant held = requireNonNull(grant);
            return Optional.of(
                    Query.release(random.nextInt(), order.mac(), held.address(), held.server(), held.serverMac()));
        }
        return Optional.ofNullable(requested)
                .map(last -> Query.release(random.nextInt(), order.mac(), last.address(), last.server(), last.from()));
    }

    private Optional<Query> maintain(Grant held, long nowMs, boolean serverIsBusy) {
        if (isInConflict()) {
            Optional<Query> refusal =
                    declines < MOST_DECLINES ? Optional.of(decline(held.address(), held.server())) : farewell();
            startOver(Loss.Declined, nowMs, Math.max(Timers.IN_USE.afterDhcpConflictMs(), Tries.backoffMs(refusals++)));
            return refusal;
        }
        if (hasRival() && inquireMs <= nowMs) {
            Optional<Query> inform = inquiry.next(requireNonNull(part).link(), order.mac());
            inquireMs = inform.isPresent() ? inquireMs : nowMs + ServerInquiry.INTERVAL_MS;
            return inform;
        }
        // A grant that is out of date only on this node has had its tries too before it is called lost.
        if (tries.count() >= TRIES_TO_JUDGE && nowMs >= held.expiresMs()) {
            startOver(Loss.Expired, nowMs, 0);
            return Optional.empty();
        }
        if (tries.count() >= TRIES_TO_JUDGE + (serverIsBusy ? 2 : 0)) {
            obstacle = Obstacle.NoRenewal;
        }
        boolean rebinding = nowMs >= held.rebindMs();
        Query renewal =
                renew(Renewal.after(rebinding ? rebindings++ : tries.count(), rebinding, requireNonNull(part)), nowMs);
        if (nowMs < held.expiresMs()) {
            // Ever closer together, so that a server that returns just in time is asked in every form.
            tries.nextBy(nowMs + Math.max(Tries.FIRST_WAIT_MS, (held.expiresMs() - nowMs) / 8));
            tries.nextBy(rebinding ? held.expiresMs() : held.rebindMs());
        }
        return Optional.of(renewal);
    }

    private Query renew(Renewal form, long nowMs) {
        tries.sent(nowMs);
        // A server that has been away for long counts the lease from this try, and not from the first.
        askedMs = Math.max(tries.firstMs(), nowMs - Tries.FIRST_WAIT_MS);
        return form.of(requireNonNull(grant), tries, order.mac(), spec().hostname());
    }

    /** A DISCOVER makes the server ping the address, so it is left to the keeper, which knows not to reply. */
    private Optional<Query> askAgainFor(Grant held, long nowMs) {
        if (nowMs >= reclaimEndsMs) {
            startOver(Loss.Refused, nowMs, 0);
            return Optional.empty();
        }
        reclaimEndsMs = Math.min(reclaimEndsMs, nowMs + RECLAIM_MS);
        if (offer != null) {
            return Optional.of(request(offer, nowMs));
        }
        return Optional.of(keeps() ? discover(held.address(), nowMs) : renew(Renewal.AS_IF_BOOTED, nowMs));
    }

    // --- Reporting

    @Override
    public DhcpLeaseReport report(String node, long nowMs) {
        boolean isDue = part != null
                && switch (part.role()) {
                    // A keeper that has only just begun to ask has nothing to tell, and a write would hold up the next.
                    case KEEPER ->
                        phase != Phase.ASKING || grant != null || obstacle != null || obstacleWithdrawn || refusals > 0;
                    case STANDBY -> holds() || nowMs >= lostMs + Timers.IN_USE.keepersTurnMs();
                    case ADVERTISER -> false;
                };
        return new DhcpLeaseReport(status(node), keeps(), isDue);
    }

    /** The interface is empty on a node that has no part. */
    public DhcpLeaseStatus status(String node) {
        State state = switch (phase) {
            case ASKING -> State.Asking;
            case OFFERED, REQUESTING -> State.Offered;
            case BOUND, RECLAIMING -> State.Bound;
            case RELEASED -> State.Released;
        };
        return new DhcpLeaseStatus(
                node,
                part == null ? "" : part.link().name(),
                state,
                grant == null ? null : grant.status(),
                loss,
                state == State.Offered ? String.valueOf(requireNonNull(offer).address()) : null,
                obstacle,
                inquiry.serversOtherThan(holds() ? requireNonNull(grant).server() : null).stream()
                        .map(Ip::toString)
                        .toList(),
                Objects.toString(former, null));
    }
}
