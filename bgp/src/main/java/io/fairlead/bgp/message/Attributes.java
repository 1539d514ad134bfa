package io.fairlead.bgp.message;

import io.fairlead.model.routing.RouteCommunity;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a route tells the router, beside where to send the traffic.
 *
 * @param localPreference read only inside one AS; the highest wins
 * @param med the lowest wins
 * @param weight the route's share of the traffic beside other nodes' routes, or 0 for an even one
 * @param padding how often the node's AS number is repeated in the path. Unlike a MED, that reaches routers in other ASes.
 */
public record Attributes(
        @Nullable Long localPreference, @Nullable Long med, Set<RouteCommunity> communities, int weight, int padding) {
    public static final Attributes NONE = new Attributes(null, null, Set.of(), 0, 0);
    /** So that the attributes always leave room for prefixes in a message of 4,096 bytes. */
    public static final int MOST_COMMUNITIES = 256;

    public Attributes {
        communities = Set.copyOf(communities);
        if (communities.size() > MOST_COMMUNITIES) {
            throw new IllegalArgumentException("a route has at most " + MOST_COMMUNITIES + " communities");
        }
    }
}
