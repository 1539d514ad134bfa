package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DhcpLeaseSpec(
        @JsonPropertyDescription(
                "The Service that the lease is for. Unset if it is only to find out which servers there are, as for fairlead init.")
        @Nullable
        Owner owner,

        @Required
        @Pattern("^[0-9a-f]{2}(:[0-9a-f]{2}){5}$")
        @JsonPropertyDescription(
                "The invented MAC that the server knows the Service by. This is the one to reserve an address for.")
        String mac,

        @Pattern("^[-a-z0-9]{1,63}$") @JsonPropertyDescription("The name that is sent to the server.") @Nullable
        String hostname,

        @JsonPropertyDescription("The address that the Service asks for, which the server may or may not give.")
        @Nullable
        String wish,

        @JsonPropertyDescription("The only server to listen to.") @Nullable
        String server,

        @JsonPropertyDescription("The node that keeps the lease while its address has no holder.") @Nullable
        String node,

        @JsonPropertyDescription("The interfaces that the node may ask on. Empty means the one with the default route.")
        List<String> interfaces,

        @JsonPropertyDescription("The operator's answer to the last offer.") @Nullable
        Verdict verdict,

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        @JsonPropertyDescription("Whether the address is to be given back.")
        boolean release) {
    public DhcpLeaseSpec {
        interfaces = requireNonNullElse(interfaces, List.of());
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Owner(
            @Required
            @JsonPropertyDescription("The Service that it was made for, as namespace/name. Others may share it.")
            String service,

            @Required @JsonPropertyDescription("The pool that the lease counts against.")
            String pool,

            @JsonPropertyDescription("The Service's sharing key. Others with that key share this lease.") @Nullable
            String sharingKey,

            @JsonPropertyDescription("What the MAC and the default name derive from: the Service, or its sharing key.")
            @Nullable
            String identity) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Verdict(
            @Required @JsonPropertyDescription("The offered address.")
            String address,

            @Required
            @JsonPropertyDescription(
                    "Take: request it. Decline: tell the server that it is in use. Pass: say nothing of it, as for a node's own address.")
            Answer answer,

            @JsonPropertyDescription("The address to ask for in its place.") @Nullable
            String instead,

            @JsonPropertyDescription("Why it is not taken, for people.") @Nullable
            String why) {}

    public enum Answer {
        Take,
        Decline,
        Pass
    }

    public DhcpLeaseSpec withVerdict(@Nullable Verdict other) {
        return new DhcpLeaseSpec(owner, mac, hostname, wish, server, node, interfaces, other, release);
    }

    public DhcpLeaseSpec keptBy(@Nullable String keeper, List<String> itsInterfaces) {
        return new DhcpLeaseSpec(owner, mac, hostname, wish, server, keeper, itsInterfaces, verdict, release);
    }

    public DhcpLeaseSpec released() {
        return new DhcpLeaseSpec(owner, mac, hostname, wish, server, node, interfaces, verdict, true);
    }
}
