package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.model.addresses.Family;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A BGPPeer as one node is to use it: checked, with its defaults filled in, and without its password. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodePeer(
        @Required @JsonPropertyDescription("The BGPPeer's name.")
        String name,

        @JsonPropertyDescription("The router's address. Unset for an unnumbered peer.") @Nullable
        String address,

        @JsonPropertyDescription("The link of an unnumbered peer, or of a link-local address.") @Nullable
        String interfaceName,

        @JsonPropertyDescription("The router's TCP port.") int port,

        @JsonPropertyDescription("The address to connect from.") @Nullable
        String source,

        @JsonPropertyDescription("The node's AS number.") long ownAs,

        @JsonPropertyDescription("The router's AS number. Unset means any but the node's.") @Nullable
        Long routerAs,

        @Required @JsonPropertyDescription("The node's BGP identifier.")
        String routerId,

        @Required @JsonPropertyDescription("The IP families to advertise.")
        List<Family> families,

        @JsonPropertyDescription("The hold time to offer.") int holdSeconds,

        @JsonPropertyDescription("The time between keepalives.") @Nullable
        Integer keepaliveSeconds,

        @JsonPropertyDescription("The longest wait between two attempts to connect.")
        int redialSeconds,

        @JsonPropertyDescription("Whether to offer graceful restart.")
        boolean gracefulRestart,

        @JsonPropertyDescription("Whether other routers lie between.")
        boolean multihop,

        @JsonPropertyDescription(
                "Whether the session has a password. The speaker reads it from the Secret, or else from the BGPPeer.")
        boolean signed,

        @JsonPropertyDescription("The Secret that holds the password.") @Nullable
        String secret,

        @JsonPropertyDescription("The settings of BFD, if it is used.") @Nullable
        BfdSpec bfd,

        @JsonPropertyDescription("How long the router is to keep the routes through a restart. Unset means 120.")
        @Nullable
        Integer restartSeconds,

        @JsonPropertyDescription("Set on the one node whose turn it is to end its session for new settings.") @Nullable
        Boolean mayReconnect) {

    /** Whether the router would take the two for one neighbour. */
    public boolean hasEndsOf(NodePeer other) {
        return Objects.equals(address, other.address)
                && Objects.equals(interfaceName, other.interfaceName)
                && port == other.port
                && Objects.equals(source, other.source);
    }

    /** With what depends on the other nodes. */
    public NodePeer amongOthers(@Nullable Integer restartsWithin, boolean hasTurn) {
        return new NodePeer(
                name,
                address,
                interfaceName,
                port,
                source,
                ownAs,
                routerAs,
                routerId,
                families,
                holdSeconds,
                keepaliveSeconds,
                redialSeconds,
                gracefulRestart,
                multihop,
                signed,
                secret,
                bfd,
                restartsWithin,
                hasTurn ? true : null);
    }

    /**
     * How long a session must have been up before its speaker takes the other nodes to be back too. The wait is capped,
     * since with a very long connectTime a router that hears only standbys would stay without a route.
     */
    public long settledAfterMs() {
        return 1000L * Math.min(redialSeconds, 15) + 2_000;
    }

    /** The same for the operator, which hears of both nodes late. It loses no route by waiting, so it has no cap. */
    public long steadyAfterMs() {
        return 1000L * redialSeconds + 2 * BgpSession.REPORT_MS;
    }
}
