package io.fairlead.speaker.l2;

import java.util.stream.Stream;

/**
 * An address whose holder has fallen, and when each standby's turn comes.
 *
 * @param witnessed whether this node saw the fall as it happened, so that nobody can have taken over yet
 */
record Vacancy(long sinceMs, boolean witnessed) {
    /** Each live standby that is ahead of this node gets its chance first. */
    long turnMs(PartnerWatch fallen, Stream<PartnerWatch> ahead, Timing timing) {
        // While another standby is still working through the fallen node's addresses, the wait starts over.
        return Math.max(sinceMs, fallen.rescueHeardMs)
                + ahead.filter(PartnerWatch::isUp).count() * timing.staggerMs();
    }
}
