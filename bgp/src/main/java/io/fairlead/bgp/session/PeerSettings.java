package io.fairlead.bgp.session;

import io.fairlead.bgp.bfd.BfdSettings;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One router, and how to speak to it.
 *
 * @param routerId null takes the node's own IPv4 address
 * @param families those to announce, if the router takes them
 */
public record PeerSettings(
        Dial dial,
        long ownAs,
        ExpectedAs routerAs,
        @Nullable Ip routerId,
        Set<Family> families,
        Timers timers,
        boolean gracefulRestart,
        @Nullable BfdSettings bfd) {

    /**
     * How the connection is made.
     *
     * @param interfaceName needed for a link-local address
     * @param password for TCP MD5
     */
    public record Dial(
            Ip address,
            int port,
            @Nullable String interfaceName,
            @Nullable Ip source,
            @Nullable String password) {
        public boolean hasRouterOf(Dial other) {
            return address.equals(other.address) && Objects.equals(interfaceName, other.interfaceName);
        }

        public boolean hasEndsOf(Dial other) {
            return hasRouterOf(other) && port == other.port && Objects.equals(source, other.source);
        }

        Dial from(Ip own) {
            return new Dial(address, port, interfaceName, own, password);
        }

        /** Without the password, so that no log can have it. */
        @Override
        public String toString() {
            return address + (interfaceName == null ? "" : "%" + interfaceName);
        }
    }

    /**
     * The session's times.
     *
     * @param holdSeconds 0 for none, or else at least 3
     * @param keepalive null for a third of the hold time, which is also the most
     * @param longestRedial the longest wait between two attempts to connect
     * @param restartSeconds how long the router is to keep the routes through a graceful restart
     */
    public record Timers(int holdSeconds, @Nullable Duration keepalive, Duration longestRedial, int restartSeconds) {
        public static final Timers DEFAULT = new Timers(90, null, Duration.ofSeconds(10), 120);
    }

    public sealed interface ExpectedAs {
        record Exactly(long number) implements ExpectedAs {}

        /** Any but Fairlead's own. */
        record External() implements ExpectedAs {}
    }

    public boolean isInternal() {
        return routerAs.equals(new ExpectedAs.Exactly(ownAs));
    }

    /** These settings, with those of the others that need no new session. */
    PeerSettings adjustedTo(PeerSettings next) {
        Timers adjusted = new Timers(
                timers.holdSeconds, next.timers.keepalive, next.timers.longestRedial, next.timers.restartSeconds);
        return new PeerSettings(dial, ownAs, routerAs, routerId, families, adjusted, gracefulRestart, next.bfd);
    }

    boolean accepts(long as) {
        return as != 0 && (routerAs instanceof ExpectedAs.Exactly(long number) ? as == number : as != ownAs);
    }
}
