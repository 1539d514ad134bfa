package io.fairlead.proxy.schedule;

import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;

/**
 * The UDP flows that have carried no more than a query or two. DNS makes one for each query, and would fill any table that
 * kept them until they were idle. Longer conversations are never listed here, and so never give way.
 *
 * @param <F> a flow
 */
public final class BriefFlows<F> {
    private static final int MOST_DATAGRAMS = 2;

    private final SequencedSet<F> answered = new LinkedHashSet<>();
    private final SequencedSet<F> unanswered = new LinkedHashSet<>();

    /** Takes the datagrams so far, from the client and to it. */
    public void count(F flow, long sent, long received) {
        remove(flow);
        if (sent <= MOST_DATAGRAMS && received <= MOST_DATAGRAMS) {
            (received >= sent ? answered : unanswered).add(flow);
        }
    }

    public void remove(F flow) {
        answered.remove(flow);
        unanswered.remove(flow);
    }

    /** The flow to end before a new one begins. One that still waits for its answer goes only if there is no other room. */
    public Optional<F> nextToEnd(boolean hasRoom) {
        if (hasRoom && answered.size() < Limits.FINISHED_FLOWS) {
            return Optional.empty();
        }
        return (answered.isEmpty() ? unanswered : answered).stream().findFirst();
    }
}
