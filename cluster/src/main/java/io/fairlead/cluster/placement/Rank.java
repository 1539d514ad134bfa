package io.fairlead.cluster.placement;

import java.util.Arrays;
import java.util.function.ToIntFunction;

/** How far a node falls short of each of {@link Criterion#PREFERENCES}. Lower is better. */
final class Rank implements Comparable<Rank> {

    /** No node but the requested one can rank better than this. */
    static final Rank BEST_UNREQUESTED = new Rank(each -> each.equals(Criterion.REQUESTED) ? 1 : 0);

    private final int[] shortfalls = new int[Criterion.PREFERENCES.size()];

    Rank(ToIntFunction<Criterion> shortfall) {
        Arrays.setAll(shortfalls, index -> shortfall.applyAsInt(Criterion.PREFERENCES.get(index)));
    }

    @Override
    public int compareTo(Rank other) {
        return Arrays.compare(shortfalls, other.shortfalls);
    }

    boolean beats(Rank other) {
        return compareTo(other) < 0;
    }

    /** The criterion that decides between two ranks that differ. */
    Criterion decidedBy(Rank other) {
        return Criterion.PREFERENCES.get(Arrays.mismatch(shortfalls, other.shortfalls));
    }
}
