package io.fairlead.operator.shadow;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far a Service has got on its way into or out of the balancer. It holds only the times that no object records, so
 * a restart of the operator makes a wait longer and changes nothing else.
 *
 * <pre>
 *           a balancer is ready          the holder's confirms
 *   Idle ----------------------> Awaiting ---------------------> Carrying
 *   ^ ^ |                                                            |  no balancer is ready,
 *   | | | not wanted                                                 v  or it is not wanted
 *   | | +-----------> Retiring <------------------------------- HandingBack
 *   | +--- deleted ------+                                           |
 *   +----------------------------------------------------------------+
 * </pre>
 *
 * <p>The new way always opens before the old one closes: for a moment the address is on both the Service and its shadow,
 * and kube-proxy may take either. Cilium refuses the second of the two, and looks at it again only when it changes, so
 * the one that gains is written once more after the other has let go.
 */
sealed interface ShadowPhase {
    /** How long every kube-proxy takes to stop using a shadow, before the balancers may close its ports. */
    Duration RETIREMENT = Duration.ofSeconds(5);

    /** The wait before a second write, which is longer than Cilium gathers changes into one batch. */
    Duration SETTLING = Duration.ofSeconds(1);

    record Idle() implements ShadowPhase {}

    record Awaiting(long sinceMs) implements ShadowPhase {}

    /**
     * The traffic goes through the balancer.
     *
     * @param doubtedSinceMs set while a holder's balancer does not confirm the shadow
     * @param letGoAtMs when the origin let go of its addresses, until the shadow has had its second write
     */
    record Carrying(@Nullable Long doubtedSinceMs, @Nullable Long letGoAtMs) implements ShadowPhase {}

    /** The origin has yet to have its second write. The times of {@code next} are already running. */
    record HandingBack(long sinceMs, ShadowPhase next) implements ShadowPhase {}

    record Retiring(long sinceMs) implements ShadowPhase {}

    /** What is to be done to the shadow. */
    enum Write {
        NOTHING,
        GIVE_ADDRESSES,
        MARK_SOLE_OWNER,
        REFUSE,
        TAKE_ADDRESSES,
        DELETE
    }

    /** The phase is to be kept only once the write has succeeded. */
    record Step(ShadowPhase phase, TrafficPath path, Write write) {}

    /**
     * Returns the next step of a Service that wants the balancer and has its shadow.
     *
     * @param letGo whether kube-proxy has been told to leave the origin alone
     * @param soleOwner whether the shadow has had its second write for the addresses that the Service has now
     */
    default Step serve(TrafficPath.Facts facts, boolean letGo, boolean soleOwner, long nowMs) {
        Carrying last = underneath() instanceof Carrying carrying ? carrying : new Carrying(null, null);
        Awaiting awaiting = underneath() instanceof Awaiting earlier ? earlier : new Awaiting(nowMs);
        long doubtedMs = requireNonNullElse(last.doubtedSinceMs, nowMs);
        TrafficPath path = TrafficPath.of(facts, between(doubtedMs, nowMs), between(awaiting.sinceMs, nowMs));
        if (!path.throughBalancer()) {
            return new Step(
                    facts.switched() || facts.balancerNodes().isEmpty() ? new Idle() : awaiting,
                    path,
                    facts.guarded() ? Write.REFUSE : letGo ? Write.NOTHING : Write.TAKE_ADDRESSES);
        }
        Long doubted = facts.doubters().isEmpty() ? null : doubtedMs;
        if (!letGo || soleOwner) {
            return new Step(new Carrying(doubted, null), path, Write.GIVE_ADDRESSES);
        }
        long letGoAtMs = requireNonNullElse(last.letGoAtMs, nowMs);
        return nowMs - letGoAtMs < SETTLING.toMillis()
                ? new Step(new Carrying(doubted, letGoAtMs), path.reviewedIn(SETTLING), Write.GIVE_ADDRESSES)
                : new Step(new Carrying(doubted, null), path, Write.MARK_SOLE_OWNER);
    }

    /** Returns the next step of a Service that is to lose its shadow. {@code inUse} says that this still has addresses. */
    default Step retire(TrafficPath path, boolean inUse, long nowMs) {
        if (inUse) {
            return new Step(new Idle(), path.reviewedIn(RETIREMENT), Write.TAKE_ADDRESSES);
        }
        Retiring retiring = underneath() instanceof Retiring earlier ? earlier : new Retiring(nowMs);
        return nowMs - retiring.sinceMs < RETIREMENT.toMillis()
                ? new Step(retiring, path.reviewedIn(RETIREMENT), Write.NOTHING)
                : new Step(new Idle(), path, Write.DELETE);
    }

    /**
     * Returns a step that has been taken from this phase, with a word on traffic that is going back to kube-proxy. The
     * end of that word is the origin's second write.
     *
     * @param carried whether the shadow had the addresses before the step
     */
    default Step handingBack(Step taken, boolean carried, long nowMs) {
        if (taken.path.throughBalancer() || !(carried || this instanceof HandingBack)) {
            return taken;
        }
        long sinceMs = !carried && this instanceof HandingBack earlier ? earlier.sinceMs : nowMs;
        TrafficPath said = taken.path.saying("The balancer is handing the traffic back.");
        return nowMs - sinceMs >= SETTLING.toMillis()
                ? taken
                : new Step(new HandingBack(sinceMs, taken.phase), said.reviewedIn(SETTLING), taken.write);
    }

    private ShadowPhase underneath() {
        return this instanceof HandingBack handingBack ? handingBack.next : this;
    }

    private static Duration between(long fromMs, long toMs) {
        return Duration.ofMillis(toMs - fromMs);
    }
}
