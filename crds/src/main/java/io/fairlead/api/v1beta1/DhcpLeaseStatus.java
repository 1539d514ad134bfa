package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DhcpLeaseStatus(
        @Required @JsonPropertyDescription("The node that reports.")
        String node,

        @Required @JsonPropertyDescription("The interface that it asks on.")
        String interfaceName,

        @Required
        @JsonPropertyDescription(
                "Asking: there is no offer yet. Offered: there is one. Bound: the grant holds. Released: it was given back.")
        State state,

        @JsonPropertyDescription("What a server last granted. It holds only in the state Bound.") @Nullable
        Grant grant,

        @JsonPropertyDescription(
                "Why that grant no longer holds. Expired: no server renewed it. Refused: the server said no. Declined: another machine uses the address. In the state Bound it is a standby's finding, which the node that keeps the lease has not confirmed.")
        @Nullable
        Loss loss,

        @JsonPropertyDescription("The address that is on offer.") @Nullable
        String offer,

        @JsonPropertyDescription(
                "What is in the way. NoServer: nothing answers. NoOffer: a server answers other questions. Dropped: it answers only the node's own MAC. NoRenewal: the grant holds, but renewals go unanswered.")
        @Nullable
        Obstacle obstacle,

        @JsonPropertyDescription("The servers that have lately been heard, apart from the one whose grant holds.")
        List<String> otherServers,

        @JsonPropertyDescription("The address that the lease had before the server gave it another.") @Nullable
        String formerAddress) {
    public DhcpLeaseStatus {
        otherServers = requireNonNullElse(otherServers, List.of());
    }

    /** Whether a standby has found the grant lost, while the node that keeps the lease says nothing. */
    public boolean grantIsInDoubt() {
        return state == State.Bound && loss != null;
    }

    /** Whether the two differ in no more than who reports. */
    public boolean saysTheSameAs(@Nullable DhcpLeaseStatus other) {
        return other != null
                && other.equals(new DhcpLeaseStatus(
                        other.node,
                        other.interfaceName,
                        state,
                        grant,
                        loss,
                        offer,
                        obstacle,
                        otherServers,
                        formerAddress));
    }

    public record Grant(
            @Required @JsonPropertyDescription("The leased address.")
            String address,

            @Required @JsonPropertyDescription("The server's address.")
            String server,

            @Required @JsonPropertyDescription("The MAC that its answer came from, to which renewals are sent.")
            String serverMac,

            @Required @JsonPropertyDescription("When it was asked for.")
            String grantedAt,

            @Required @JsonPropertyDescription("When the server is asked to renew it.")
            String renewAt,

            @Required @JsonPropertyDescription("When any server is asked, if that one has not answered.")
            String rebindAt,

            @Required @JsonPropertyDescription("When it ends.")
            String expiresAt) {}

    public enum State {
        Asking,
        Offered,
        Bound,
        Released
    }

    public enum Loss {
        Expired,
        Refused,
        Declined
    }

    public enum Obstacle {
        NoServer,
        NoOffer,
        Dropped,
        NoRenewal
    }
}
