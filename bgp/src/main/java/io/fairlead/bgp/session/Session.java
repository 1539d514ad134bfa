package io.fairlead.bgp.session;

import io.fairlead.bgp.message.Message;
import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.message.Open;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The session with one router, from its first dial through every redial. After any call, ask {@link #dueMs} when to tick.
 *
 * <pre>
 *   Waiting --> Dialling --> Opening --> Confirming --> Established
 *      ^____________|___________|____________|______________|  any failure
 * </pre>
 */
public final class Session {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long DIAL_MS = 10_000;
    private static final long OPEN_MS = 30_000;
    private static final long REFRESH_GAP_MS = 1_000;
    /** For the router to take the routes of a session with new settings, or to end it over them. */
    private static final long TRIAL_MS = 2_000;
    /** For the router to act on BFD's failure itself, or to acknowledge a keepalive. */
    private static final long PATH_CHECK_MS = 1_000;

    private static final long KERNEL_TICKS_MS = 20;
    /** A router that takes connections for this long, and makes no session of them, may be waiting for BFD. */
    private static final long STALLED_MS = 5_000;

    /** None of these may call back. */
    public interface Wire {
        void dial();

        void send(Message message);

        /** The time since the router's TCP last acknowledged anything. */
        long unacknowledgedMs();

        /** Ends the connection, or the attempt at one. The session hears no more of it. */
        void close();
    }

    private sealed interface State {}

    private record Waiting() implements State {}

    private record Dialling() implements State {}

    private record Opening(LocalEnd local, Open own) implements State {}

    private record Confirming(Agreement agreed) implements State {}

    private record Established(Agreement agreed, long sinceMs) implements State {}

    private final boolean afterBoot;
    private final Wire wire;
    private final Setbacks setbacks = new Setbacks();
    private final Set<Family> toRefresh = new TreeSet<>();
    /** Those in force. They differ from the wanted ones only while an established session waits to reconnect. */
    private PeerSettings peer;

    private PeerSettings wanted;
    private State state = new Waiting();
    private Routes routes = Routes.UNKNOWN;
    private boolean forwarding = true;
    private boolean everEstablished;
    private boolean onTrial;
    /** When the present state has lasted too long. */
    private long deadlineMs;

    private long holdMs;
    private long keepaliveAtMs = NEVER;
    private long refreshAtMs = Long.MIN_VALUE;
    private long pathCheckAtMs = NEVER;
    private long stalledAtMs = NEVER;

    public Session(PeerSettings peer, boolean afterBoot, Wire wire, long nowMs) {
        this.peer = peer;
        this.afterBoot = afterBoot;
        this.wire = wire;
        wanted = peer;
        deadlineMs = nowMs;
    }

    public PeerSettings settings() {
        return peer;
    }

    public Standing standing() {
        return state instanceof Established(Agreement agreed, long _)
                ? new Standing(
                        true,
                        agreed.advertiser().families(),
                        agreed.advertiser().count(),
                        null,
                        onTrial || !wanted.equals(peer),
                        setbacks.drops())
                : new Standing(false, Set.of(), 0, setbacks.trouble(), false, setbacks.drops());
    }

    /** As a rule BFD begins after BGP, because FRR makes its end anew then, and takes an older one's fall for a failure. */
    public boolean needsBfd(long nowMs) {
        return state instanceof Established || nowMs >= stalledAtMs;
    }

    public long dueMs() {
        long due = Math.min(Math.min(deadlineMs, keepaliveAtMs), Math.min(pathCheckAtMs, trialEndsMs()));
        return toRefresh.isEmpty() ? due : Math.min(due, refreshAtMs);
    }

    private long trialEndsMs() {
        return onTrial && state instanceof Established established ? established.sinceMs + TRIAL_MS : NEVER;
    }

    public void setForwarding(boolean forwards) {
        forwarding = forwards;
    }

    /** What can change in place does so at once. An established session keeps the rest until it may reconnect, or fails. */
    public void change(PeerSettings next, boolean mayReconnect, long nowMs) {
        wanted = next;
        if (next.equals(peer)) {
            return;
        }
        boolean established = state instanceof Established;
        if (next.equals(peer.adjustedTo(next))
                || (state instanceof Established(Agreement agreed, long _) && agreed.survives(peer, next))) {
            adjust(next, nowMs);
        } else if (established && !mayReconnect) {
            adjust(peer.adjustedTo(next), nowMs);
        } else {
            // With no farewell, the router keeps the routes until the new session has sent them again.
            if (established && !(peer.gracefulRestart() && next.dial().hasRouterOf(peer.dial()))) {
                wire.send(Notification.SETTINGS_CHANGED);
            }
            if (established) {
                setbacks.reopened(nowMs);
                onTrial = true;
            }
            setbacks.forget();
            stalledAtMs = NEVER;
            waitUntil(nowMs);
        }
    }

    private void adjust(PeerSettings next, long nowMs) {
        peer = next;
        if (state instanceof Waiting) {
            deadlineMs =
                    Math.min(deadlineMs, nowMs + peer.timers().longestRedial().toMillis());
        } else if (keepaliveAtMs != NEVER) {
            keepaliveAtMs = Math.min(keepaliveAtMs, nowMs + keepaliveMs());
        }
    }

    public void addressesAre(LocalEnd local) {
        if (state instanceof Established(Agreement agreed, long _)) {
            agreed.advertiser().addressesAre(local, agreed.routers().ipv4ViaIpv6());
        }
    }

    public void announce(Routes all) {
        routes = all;
        if (state instanceof Established(Agreement agreed, long _)) {
            agreed.advertiser().follow(routes);
        }
    }

    public void tick(long nowMs) {
        if (nowMs >= deadlineMs) {
            timeIsUp(nowMs);
        }
        if (nowMs >= pathCheckAtMs) {
            checkPath(nowMs);
        }
        if (nowMs >= keepaliveAtMs) {
            keepAlive(nowMs);
        }
        onTrial &= nowMs < trialEndsMs();
        // However often the router asks, so that it cannot make this process do nothing else.
        if (state instanceof Established(Agreement agreed, long _) && !toRefresh.isEmpty() && nowMs >= refreshAtMs) {
            toRefresh.forEach(agreed.advertiser()::repeat);
            toRefresh.clear();
            refreshAtMs = nowMs + REFRESH_GAP_MS;
        }
    }

    private void timeIsUp(long nowMs) {
        switch (state) {
            case Waiting() -> {
                state = new Dialling();
                deadlineMs = nowMs + DIAL_MS;
                wire.dial();
            }
            case Dialling() -> fail(Trouble.timedOut(peer), nowMs);
            case Opening _, Confirming _, Established _ ->
                end(
                        Notification.HOLD_TIME_OVER,
                        Trouble.Kind.HoldTimeExpired,
                        "%s has fallen silent. Check the link to it.",
                        nowMs);
        }
    }

    public void failedToDial(Trouble why, long nowMs) {
        fail(why, nowMs);
    }

    public void closed(long nowMs) {
        fail(state instanceof Established ? Trouble.lost(peer) : Trouble.rejected(peer.dial()), nowMs);
    }

    public void connected(LocalEnd local, long nowMs) {
        stalledAtMs = Math.min(stalledAtMs, nowMs + STALLED_MS);
        Optional<Ip> routerId = Optional.ofNullable(peer.routerId()).or(local::ipv4);
        if (routerId.isEmpty()) {
            fail(
                    new Trouble(
                            Trouble.Kind.Misconfigured,
                            "The node has no IPv4 address to take as its router ID. Set one."),
                    nowMs);
            return;
        }
        Open own = new Open(
                peer.ownAs(),
                peer.timers().holdSeconds(),
                routerId.get(),
                peer.families(),
                true,
                local.address().family() == Family.IPv6 && peer.families().contains(Family.IPv4),
                peer.gracefulRestart()
                        ? new Open.Restart(
                                !everEstablished,
                                peer.timers().restartSeconds(),
                                forwarding && (everEstablished || !afterBoot))
                        : null);
        state = new Opening(local, own);
        deadlineMs = nowMs + OPEN_MS;
        wire.send(own);
    }

    public void received(Message message, long nowMs) {
        if (message instanceof Notification said) {
            fail(Trouble.told(peer, said), nowMs);
        } else if (state instanceof Opening opening && message instanceof Open routers) {
            agree(opening, routers, nowMs);
        } else if (state instanceof Confirming(Agreement agreed) && message instanceof Message.Keepalive) {
            state = new Established(agreed, nowMs);
            setbacks.forget();
            stalledAtMs = NEVER;
            everEstablished = true;
            heard(nowMs);
            agreed.advertiser().follow(routes);
        } else if (state instanceof Established && !(message instanceof Open)) {
            heard(nowMs);
            if (message instanceof Message.Refresh(Family family)) {
                toRefresh.add(family);
            }
        } else {
            unreadable(Notification.OUT_OF_TURN, nowMs);
        }
    }

    private void agree(Opening opening, Open routers, long nowMs) {
        boolean internal = routers.as() == peer.ownAs();
        Map<Family, List<Ip>> nextHops = new LinkedHashMap<>();
        for (Family family : Family.values()) {
            List<Ip> hops = opening.local.nextHops(family, routers.ipv4ViaIpv6());
            if (peer.families().contains(family) && routers.families().contains(family) && !hops.isEmpty()) {
                nextHops.put(family, hops);
            }
        }
        if (!peer.accepts(routers.as())) {
            wire.send(Notification.BAD_PEER_AS);
            fail(Trouble.wrongAs(peer, routers.as()), nowMs);
        } else if (routers.holdSeconds() == 1 || routers.holdSeconds() == 2) {
            end(
                    Notification.BAD_HOLD_TIME,
                    Trouble.Kind.Misconfigured,
                    "%s has a hold time below 3 s. Raise it.",
                    nowMs);
        } else if (routers.routerId().value().signum() == 0
                || (internal && routers.routerId().equals(opening.own.routerId()))) {
            end(
                    Notification.BAD_ROUTER_ID,
                    Trouble.Kind.Misconfigured,
                    "%s has no router ID, or the same as this node. Give each its own.",
                    nowMs);
        } else if (nextHops.isEmpty()) {
            end(
                    Notification.UNSUPPORTED_CAPABILITY,
                    Trouble.Kind.Misconfigured,
                    "%s takes no IP family that this node can announce to it. Activate the family for this neighbour there.",
                    nowMs);
        } else {
            Agreement agreed = new Agreement(
                    opening.local,
                    routers,
                    new Advertiser(nextHops, internal ? null : peer.ownAs(), routers.largeAs(), wire::send));
            state = new Confirming(agreed);
            holdMs = agreed.holdMs(peer);
            keepAlive(nowMs);
        }
    }

    private void heard(long nowMs) {
        deadlineMs = holdMs == 0 ? NEVER : nowMs + holdMs;
    }

    private void keepAlive(long nowMs) {
        wire.send(new Message.Keepalive());
        keepaliveAtMs = holdMs == 0 ? NEVER : nowMs + keepaliveMs();
    }

    private long keepaliveMs() {
        Duration asked = peer.timers().keepalive();
        return Math.clamp(asked == null ? holdMs : asked.toMillis(), 1_000, holdMs / 3);
    }

    /** The router has broken the protocol. */
    public void unreadable(Notification reply, long nowMs) {
        wire.send(reply);
        fail(
                new Trouble(
                        Trouble.Kind.ProtocolError,
                        "%s does not speak BGP as it should: %s.".formatted(peer.dial(), reply.describe())),
                nowMs);
    }

    /**
     * BFD no longer hears the router. If TCP still reaches it, the router decides: it may only be restarting its BFD, and a
     * farewell from every node would then cost it all routes.
     */
    public void pathFailed(long nowMs) {
        if (state instanceof Established && peer.bfd() != null && pathCheckAtMs == NEVER) {
            keepAlive(nowMs);
            pathCheckAtMs = nowMs + PATH_CHECK_MS;
        }
    }

    private void checkPath(long nowMs) {
        long askedAtMs = pathCheckAtMs - PATH_CHECK_MS;
        if (nowMs - wire.unacknowledgedMs() >= askedAtMs - KERNEL_TICKS_MS) {
            pathCheckAtMs = NEVER;
        } else {
            wire.send(Notification.BFD_DOWN);
            fail(Trouble.pathDown(peer), nowMs);
        }
    }

    /** Ends it for good. With no farewell, a router that knows graceful restart keeps the routes. */
    public void stop(@Nullable Notification farewell) {
        if (farewell != null && !(state instanceof Waiting || state instanceof Dialling)) {
            wire.send(farewell);
        }
        waitUntil(NEVER);
    }

    /** @param message with a place for the router's address */
    private void end(Notification farewell, Trouble.Kind kind, String message, long nowMs) {
        wire.send(farewell);
        fail(new Trouble(kind, message.replace("%s", peer.dial().toString())), nowMs);
    }

    private void fail(Trouble why, long nowMs) {
        if (state instanceof Established established) {
            setbacks.dropped(nowMs - established.sinceMs, nowMs);
        }
        // However the router ends the session just then, it does so because of BFD.
        long waitMs = setbacks.failed(pathCheckAtMs == NEVER ? why : Trouble.pathDown(peer), nowMs);
        stalledAtMs = setbacks.mayAwaitBfd() ? stalledAtMs : NEVER;
        waitUntil(nowMs + Math.min(waitMs, peer.timers().longestRedial().toMillis()));
    }

    private void waitUntil(long dialAtMs) {
        wire.close();
        peer = wanted;
        pathCheckAtMs = NEVER;
        state = new Waiting();
        deadlineMs = dialAtMs;
        keepaliveAtMs = NEVER;
        toRefresh.clear();
    }
}
