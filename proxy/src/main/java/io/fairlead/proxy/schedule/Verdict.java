package io.fairlead.proxy.schedule;

/** The scheduler's answer to a ticket. */
public sealed interface Verdict {
    /** The ticket holds one of the pod's places until it is released. */
    record Granted(Target target, boolean lastChance) implements Verdict {}

    record Queued() implements Verdict {}

    record Rejected(Rejection why) implements Verdict {}
}
