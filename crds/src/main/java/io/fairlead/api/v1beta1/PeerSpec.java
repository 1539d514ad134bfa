package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(value = "has(self.peerASN) != has(self.dynamicASN)", message = "set either peerASN or dynamicASN")
@ValidationRule(value = "has(self.peerAddress) != has(self.interface)", message = "set either peerAddress or interface")
@ValidationRule(
        value = "!(has(self.password) && has(self.passwordSecret))",
        message = "set password or passwordSecret, not both")
public record PeerSpec(
        @Required @Min(1) @Max(PeerSpec.HIGHEST_AS) @JsonPropertyDescription("The nodes' AS number.")
        long myASN,

        @Min(1)
        @Max(PeerSpec.HIGHEST_AS)
        @JsonPropertyDescription("The router's AS number. With the same number as the nodes', the session is iBGP.")
        @Nullable
        Long peerASN,

        @Size(max = 20)
        @JsonPropertyDescription("In place of peerASN: internal for the nodes' own AS, or external for any other.")
        @Nullable
        String dynamicASN,

        @Min(1)
        @Max(PeerSpec.HIGHEST_AS)
        @JsonPropertyDescription("The AS number that this router sees in place of myASN.")
        @Nullable
        Long localASN,

        @Size(max = 100)
        @JsonPropertyDescription("The router's address. A link-local one names its link, as in fe80::1%eth0.")
        @Nullable
        String peerAddress,

        @Min(1) @Max(65535) @JsonPropertyDescription("The router's TCP port. Unset means 179.") @Nullable
        Integer peerPort,

        @Size(max = 100)
        @JsonProperty("interface")
        @JsonPropertyDescription(
                "In place of peerAddress: a link on which the router is found by its router advertisements, for unnumbered BGP.")
        @Nullable
        String interfaceName,

        @Size(max = 100)
        @JsonPropertyDescription("The node's address to connect from. Unset lets the node's routes choose.")
        @Nullable
        String sourceAddress,

        @Size(max = 100)
        @JsonPropertyDescription("The node's BGP identifier, written as an IPv4 address. Unset takes the node's own.")
        @Nullable
        String routerID,

        @Size(max = 20)
        @JsonPropertyDescription("How long a silent session lasts: 0, or from 3s to 65535s. Unset means 90s.")
        @Nullable
        String holdTime,

        @Size(max = 20)
        @JsonPropertyDescription(
                "The time between keepalives. Unset means a third of the hold time, which is also the most.")
        @Nullable
        String keepaliveTime,

        @Size(max = 20)
        @JsonPropertyDescription("The longest wait between two attempts to connect. Unset means 10s.")
        @Nullable
        String connectTime,

        @Size(max = 32)
        @JsonPropertyDescription(
                "The nodes that connect. One matching selector is enough, and an empty list means all.")
        List<Selector> nodeSelectors,

        @JsonPropertyDescription(
                "The password for TCP MD5, of at most 80 bytes. Whoever may read this object can see it.")
        @Nullable
        String password,

        @JsonPropertyDescription("A Secret whose key password holds the password.") @Nullable
        SecretName passwordSecret,

        @Size(max = 253) @JsonPropertyDescription("The BFDProfile that watches the path to the router.") @Nullable
        String bfdProfile,

        @JsonPropertyDescription(
                "Whether the router is asked to keep the routes while a speaker restarts. Unset means true.")
        @Nullable
        Boolean enableGracefulRestart,

        @Size(max = 20)
        @JsonPropertyDescription(
                "How long the router keeps them, from 3s to 4095s. Unset means 18s if the peer has BFD and more than one node, and otherwise 120s.")
        @Nullable
        String gracefulRestartTime,

        @JsonPropertyDescription("Whether other routers lie between the nodes and this one. Only BFD needs to know.")
        @Nullable
        Boolean ebgpMultiHop,

        @JsonPropertyDescription(
                "Whether the session carries both IP families. Otherwise it carries that of peerAddress.")
        @Nullable
        Boolean dualStackAddressFamily,

        @JsonPropertyDescription("Accepted for MetalLB's manifests, and has no effect.") @Nullable
        Boolean disableMP) {

    public static final long HIGHEST_AS = 4_294_967_295L;
    public static final int LONGEST_PASSWORD = 80;

    public PeerSpec {
        nodeSelectors = requireNonNullElse(nodeSelectors, List.of());
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record SecretName(
            @Required
            @Size(max = 253)
            @JsonPropertyDescription("The Secret's name. The chart's value speaker.bgpSecrets must list it.")
            String name,

            @Size(max = 63) @JsonPropertyDescription("Fairlead's own namespace, if it is set at all.") @Nullable
            String namespace) {}

    /** The nodes, which are selected as an advertisement selects them. */
    public AdvertisementSpec selection() {
        return new AdvertisementSpec(List.of(), List.of(), nodeSelectors, List.of(), List.of(), List.of(), null);
    }

    /** Without the password, so that no log can have it. */
    @Override
    public String toString() {
        return "AS " + myASN + " to " + (peerAddress != null ? peerAddress : interfaceName);
    }
}
