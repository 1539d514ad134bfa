package io.fairlead.bgp.message;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one side says of itself.
 *
 * @param as the whole number, which the codec splits where it is too large for the old field
 * @param families those whose routes it takes
 * @param largeAs whether it reads AS numbers of four bytes
 * @param ipv4ViaIpv6 whether it takes IPv4 routes with an IPv6 next hop (RFC 8950)
 * @param restart null if it does not offer graceful restart
 */
public record Open(
        long as,
        int holdSeconds,
        Ip routerId,
        Set<Family> families,
        boolean largeAs,
        boolean ipv4ViaIpv6,
        @Nullable Restart restart)
        implements Message {

    /**
     * Graceful restart (RFC 4724).
     *
     * @param underWay whether this is the first session since the process began
     * @param seconds how long the other side is to keep the routes once the connection has gone
     * @param keptForwarding whether the routes that the other side has kept are still good
     */
    public record Restart(boolean underWay, int seconds, boolean keptForwarding) {}
}
