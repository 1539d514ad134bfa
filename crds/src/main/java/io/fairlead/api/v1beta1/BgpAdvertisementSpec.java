package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BgpAdvertisementSpec(
        @Size(max = 256) @JsonPropertyDescription("Pools, by name.")
        List<String> ipAddressPools,

        @Size(max = 32) @JsonPropertyDescription("More pools, by label.")
        List<Selector> ipAddressPoolSelectors,

        @Size(max = 32) @JsonPropertyDescription("Nodes that may advertise. One matching selector is enough.")
        List<Selector> nodeSelectors,

        @Size(max = 32) @JsonPropertyDescription("Services that it applies to, by label.")
        List<Selector> serviceSelectors,

        @Size(max = 256) @JsonPropertyDescription("The BGPPeers that hear it, by name.")
        List<String> peers,

        @JsonPropertyDescription(
                "ECMP, the default: traffic enters through every fit node. SingleNode: it enters through one, and a standby takes over as in layer 2.")
        @Nullable
        Mode mode,

        @Min(1)
        @Max(32)
        @JsonPropertyDescription(
                "The length of the prefix that is advertised for an IPv4 address. Unset means 32. No prefix reaches beyond the pool.")
        @Nullable
        Integer aggregationLength,

        @Min(1) @Max(128) @JsonPropertyDescription("The same for IPv6. Unset means 128.") @Nullable
        Integer aggregationLengthV6,

        @Min(0)
        @Max(PeerSpec.HIGHEST_AS)
        @JsonPropertyDescription("The routes' local preference, which only iBGP carries. Unset means 100.")
        @Nullable
        Long localPref,

        @Size(max = 64)
        @JsonPropertyDescription("Each is written as 65000:1 or large:65000:1:2, or is a name from a Community.")
        List<@Size(max = 253) String> communities) {

    public BgpAdvertisementSpec {
        ipAddressPools = requireNonNullElse(ipAddressPools, List.of());
        ipAddressPoolSelectors = requireNonNullElse(ipAddressPoolSelectors, List.of());
        nodeSelectors = requireNonNullElse(nodeSelectors, List.of());
        serviceSelectors = requireNonNullElse(serviceSelectors, List.of());
        peers = requireNonNullElse(peers, List.of());
        communities = requireNonNullElse(communities, List.of());
    }

    public enum Mode {
        ECMP,
        SingleNode
    }

    public static BgpAdvertisementSpec of(List<String> pools, @Nullable Mode mode) {
        return new BgpAdvertisementSpec(
                pools, List.of(), List.of(), List.of(), List.of(), mode, null, null, null, List.of());
    }

    /** The pools, nodes and Services, which both kinds of advertisement select by the same rules. */
    public AdvertisementSpec selection() {
        return new AdvertisementSpec(
                ipAddressPools, ipAddressPoolSelectors, nodeSelectors, List.of(), serviceSelectors, List.of(), null);
    }

    public boolean reaches(String peer) {
        return peers.isEmpty() || peers.stream().map(Text::name).anyMatch(peer::equals);
    }

    public int prefixLength(Family family) {
        return requireNonNullElse(family == Family.IPv4 ? aggregationLength : aggregationLengthV6, family.bits());
    }
}
