package io.fairlead.speaker.l2;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The rounds since a partner's last sign of life, and what else this node heard in them.
 *
 * <p>Each witness has a tally of its own, and only the best one counts. On a lossy link one of several witnesses replies in
 * most rounds, but a single one does no better than the partner would.
 */
final class Silence {
    final Backlog beforeFall = new Backlog();
    final Backlog beforeDeafness = new Backlog();

    private final Map<Witnesses.Witness, Integer> tallies = new HashMap<>();

    /** The witnesses of the current round, each with the number of its replies before that. */
    private final Map<Witnesses.Witness, Long> called = new HashMap<>();

    private int rounds;
    private int witnessed;
    private int withOutsiders;
    private int hearingNothing;
    private boolean lastWasWitnessed;
    private long framesBefore;
    private long outsiderRepliesBefore;

    void beginRound(Segment segment, List<Witnesses.Witness> witnesses) {
        rounds++;
        framesBefore = segment.framesHeard();
        outsiderRepliesBefore = segment.outsiderReplies();
        called.clear();
        witnesses.forEach(witness -> called.put(witness, witness.replies));
        // Witnesses come and go, and a silence can last for ever.
        tallies.keySet().removeIf(witness -> !segment.knows(witness));
    }

    void endRound(Segment segment) {
        withOutsiders += segment.outsiderReplies() > outsiderRepliesBefore ? 1 : 0;
        hearingNothing = segment.framesHeard() == framesBefore ? hearingNothing + 1 : 0;
        lastWasWitnessed = false;
        called.forEach((witness, repliesBefore) -> {
            if (witness.replies > repliesBefore) {
                lastWasWitnessed = true;
                witnessed = Math.max(witnessed, tallies.merge(witness, 1, Integer::sum));
            }
        });
    }

    void forgetWitnesses() {
        tallies.clear();
        witnessed = 0;
    }

    int rounds() {
        return rounds;
    }

    /** The rounds in which the best witness replied. */
    int witnessed() {
        return witnessed;
    }

    boolean lastWasWitnessed() {
        return lastWasWitnessed;
    }

    /** The latest rounds in a row in which no frame came from anyone. */
    int hearingNothing() {
        return hearingNothing;
    }

    boolean heardOutsiders() {
        return withOutsiders >= 2;
    }
}
