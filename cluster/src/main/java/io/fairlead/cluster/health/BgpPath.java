package io.fairlead.cluster.health;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;

/**
 * One node's way of bringing in an address's traffic from one router. The names are those of {@code explain -o json}.
 *
 * @param weight the node's part of the traffic beside the others', if they differ by their pods
 * @param why for a path that is down, the cause and the cure
 */
public record BgpPath(
        String node,
        String peer,
        State state,
        @Nullable Integer weight,
        @Nullable String why) {

    public enum State {
        /** The node has sent its route. Whether the router took it cannot be known. */
        Advertised,
        /** The same, with a route that is to be used once the holder's has gone. */
        Standby,
        /** The same, and the router has been asked to prefer other nodes. */
        Leaving,
        /** The session's first attempt has no result yet, or the node still holds its routes back. */
        Connecting,
        Down
    }

    @JsonIgnore
    public boolean isUp() {
        return why == null;
    }
}
