package io.fairlead.cluster.placement;

import java.util.Comparator;

/**
 * How well a node suits an address. Lower is better, and the components count in their order.
 *
 * <p>The subnet comes first, since no client's ARP reaches a fit node elsewhere. A cordoned node is probably about to
 * reboot, so that outweighs what users wish for.
 *
 * @param weight the sum of the advertisements' preferences for it
 */
record Rank(
        boolean outsideSubnet,
        boolean unfit,
        boolean unrouted,
        boolean cordoned,
        boolean unrequested,
        boolean excluded,
        int weight)
        implements Comparable<Rank> {
    private static final Comparator<Rank> ORDER = Comparator.comparing(Rank::outsideSubnet)
            .thenComparing(Rank::unfit)
            .thenComparing(Rank::unrouted)
            .thenComparing(Rank::cordoned)
            .thenComparing(Rank::unrequested)
            .thenComparing(Rank::excluded)
            .thenComparingInt(rank -> -rank.weight);

    @Override
    public int compareTo(Rank other) {
        return ORDER.compare(this, other);
    }

    boolean beats(Rank other) {
        return compareTo(other) < 0;
    }
}
