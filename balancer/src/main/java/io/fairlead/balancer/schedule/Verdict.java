package io.fairlead.balancer.schedule;

import io.fairlead.balancer.model.Refusal;

/** The scheduler's answer to a ticket. */
public sealed interface Verdict {
    /** The ticket holds one of the pod's places until it is released. */
    record Granted(Target target, boolean lastChance) implements Verdict {}

    record Queued() implements Verdict {}

    record Refused(Refusal why) implements Verdict {}
}
