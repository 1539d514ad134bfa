package io.fairlead.bgp.bfd;

import java.util.function.Consumer;
import java.util.random.RandomGenerator;

/** Finds out quickly that the path to one router has failed. After any call, ask {@link #dueMs} when to tick. */
public final class BfdSession {
    private static final long NEVER = Long.MAX_VALUE;
    private static final long SLOW_MS = 1_000;
    /** For this long after a packet that went out much too late, the router is asked for more patience. */
    private static final long STRAIN_MS = 20_000;

    private static final int STRAIN_FACTOR = 4;
    private static final long MOST_STRAINED_DETECTION_MS = 2_000;

    private static final int NO_TROUBLE = 0;
    private static final int SILENCE = 1;
    private static final int ROUTER_SAID_DOWN = 3;
    private static final int TURNED_OFF = 7;

    private int number;
    private boolean fresh = true;
    /** Those in the packets. */
    private BfdSettings settings;
    /** Those that the router is known to have seen. */
    private BfdSettings confirmed;
    /** Those that come next. One poll must end before another begins, or its answer would be ambiguous. */
    private BfdSettings wanted;

    private final RandomGenerator jitter;
    private final Consumer<BfdPacket> send;
    private final Runnable onFailure;
    private BfdState state = BfdState.Down;
    private int diagnostic = NO_TROUBLE;
    private int routersNumber;
    private long routerReceivesMs = 1;
    private boolean polling;
    private long sendAtMs;
    private long silentAtMs = NEVER;
    private long patientUntilMs = Long.MIN_VALUE;
    private boolean reprieved;
    private long lateAtMs = Long.MIN_VALUE;
    private boolean strained;

    /**
     * {@code onFailure} runs when a router that was up falls silent. One that says Down can still be heard, and ends the BGP session
     * itself if it means to. FRR says so merely because BGP has come up.
     */
    public BfdSession(
            int number,
            BfdSettings settings,
            RandomGenerator jitter,
            Consumer<BfdPacket> send,
            Runnable onFailure,
            long nowMs) {
        this.number = number;
        this.settings = settings;
        confirmed = settings;
        wanted = settings;
        this.jitter = jitter;
        this.send = send;
        this.onFailure = onFailure;
        // It listens first, in case the router is still up with the process before this one.
        sendAtMs = nowMs + 3 * Math.max(SLOW_MS, settings.receiveMs()) / 2;
    }

    public BfdState state() {
        return state;
    }

    public long dueMs() {
        return Math.min(silentAtMs, maySend() ? sendAtMs : NEVER);
    }

    private boolean maySend() {
        return routerReceivesMs > 0 && (routersNumber != 0 || !settings.passive());
    }

    /** A session that is up stays up. Until the router has answered, the safer of the old and the new times hold. */
    public void change(BfdSettings next, long nowMs) {
        wanted = next;
        offer(nowMs);
    }

    private void offer(long nowMs) {
        if (!polling && !wanted.equals(settings)) {
            settings = wanted;
            polling = state == BfdState.Up;
            confirmed = polling ? confirmed : settings;
            sendAtMs = polling ? nowMs : sendAtMs;
        }
    }

    public void received(BfdPacket packet, long nowMs) {
        if (fresh && packet.state() == BfdState.Up && packet.receiver() != 0) {
            number = packet.receiver();
            moveTo(BfdState.Up, NO_TROUBLE, nowMs);
        }
        if (state == BfdState.AdminDown || (packet.receiver() != 0 && packet.receiver() != number)) {
            return;
        }
        fresh = false;
        routersNumber = packet.sender();
        routerReceivesMs = Math.ceilDiv(packet.receiveMicros(), 1_000);
        long receiveMs = Math.max(settings.receiveMs(), confirmed.receiveMs());
        silentAtMs = Math.max(
                patientUntilMs,
                nowMs + packet.multiplier() * Math.max(receiveMs, Math.ceilDiv(packet.sendMicros(), 1_000)));
        if (polling && packet.answersPoll()) {
            // The router's next packet may still be timed by the old interval.
            patientUntilMs = confirmed.receiveMs() > settings.receiveMs() ? silentAtMs : patientUntilMs;
            polling = false;
            confirmed = settings;
            offer(nowMs);
        }
        reprieved = false;
        sendAtMs = Math.min(sendAtMs, nowMs + intervalMs());
        moveTo(stateAfter(packet.state()), ROUTER_SAID_DOWN, nowMs);
        if (packet.poll()) {
            send.accept(packet(true));
        }
    }

    private BfdState stateAfter(BfdState routers) {
        return switch (routers) {
            case AdminDown -> BfdState.Down;
            case Down -> state == BfdState.Up ? BfdState.Down : BfdState.Init;
            case Init -> BfdState.Up;
            case Up -> state == BfdState.Down ? BfdState.Down : BfdState.Up;
        };
    }

    public void tick(long nowMs) {
        if (nowMs >= silentAtMs && !reprieved) {
            // If this process was held up, the router's packets are waiting to be read.
            reprieved = true;
            silentAtMs = nowMs + 2;
        } else if (nowMs >= silentAtMs) {
            boolean wasUp = state == BfdState.Up;
            silentAtMs = NEVER;
            routersNumber = 0;
            routerReceivesMs = 1;
            moveTo(BfdState.Down, SILENCE, nowMs);
            if (wasUp) {
                onFailure.run();
            }
        }
        if (maySend() && nowMs >= sendAtMs) {
            fresh = false;
            noteLateness(nowMs);
            send.accept(packet(false));
            sendAtMs = nowMs + intervalMs() * jitter.nextInt(75, settings.multiplier() == 1 ? 90 : 100) / 100;
        }
    }

    /** A process that has been held up for half of the time that it may miss is short of processor time, and its node still forwards. */
    private void noteLateness(long nowMs) {
        if (state == BfdState.Up && 2 * (nowMs - sendAtMs) > (settings.multiplier() - 1) * intervalMs()) {
            lateAtMs = nowMs;
        }
        strained = nowMs - STRAIN_MS < lateAtMs;
    }

    /** Unlike an interval, it may change with no poll. */
    private int multiplier() {
        int usual = settings.multiplier();
        return strained
                ? Math.clamp(MOST_STRAINED_DETECTION_MS / intervalMs(), usual, Math.min(255, STRAIN_FACTOR * usual))
                : usual;
    }

    /**
     * Has the router wait for the next process, which takes the session up where it is. BIRD 2.0 drops the routes even when BFD
     * is only turned off.
     */
    public void suspend(int seconds) {
        BfdPacket last = new BfdPacket(
                state,
                diagnostic,
                true,
                false,
                3,
                number,
                routersNumber,
                seconds * 1_000_000L / 3,
                settings.receiveMs() * 1_000L);
        if (state == BfdState.Up) {
            // Twice, since nobody will be there to repeat it.
            send.accept(last);
            send.accept(last);
        }
    }

    /** Tells the router that the silence to come is no failure. */
    public void turnOff() {
        state = BfdState.AdminDown;
        diagnostic = TURNED_OFF;
        polling = false;
        silentAtMs = NEVER;
        send.accept(packet(false));
    }

    private void moveTo(BfdState next, int whyDown, long nowMs) {
        if (next != state) {
            state = next;
            diagnostic = next == BfdState.Down ? whyDown : NO_TROUBLE;
            // Coming up changes the interval, and the router must confirm that it has seen the change.
            polling = next == BfdState.Up;
            settings = wanted;
            confirmed = wanted;
            sendAtMs = nowMs;
        }
    }

    private long ownIntervalMs() {
        return state == BfdState.Up ? settings.sendMs() : Math.max(SLOW_MS, settings.sendMs());
    }

    private long intervalMs() {
        long ownMs = polling ? Math.min(settings.sendMs(), confirmed.sendMs()) : ownIntervalMs();
        return Math.max(ownMs, routerReceivesMs);
    }

    private BfdPacket packet(boolean answersPoll) {
        return new BfdPacket(
                state,
                diagnostic,
                polling && !answersPoll,
                answersPoll,
                multiplier(),
                number,
                routersNumber,
                ownIntervalMs() * 1_000,
                settings.receiveMs() * 1_000L);
    }
}
