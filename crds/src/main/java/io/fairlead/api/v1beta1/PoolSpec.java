package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
@ValidationRule(
        value = "has(self.addresses) || has(self.dhcp) || has(self.ipv6Suffixes) || has(self.nodeAddresses)",
        fieldPath = ".addresses",
        message = "a pool needs addresses, ipv6Suffixes, or dhcp with its braces (dhcp: {}), or else nodeAddresses: {}")
@ValidationRule(
        value = "!has(self.nodeAddresses) || !(has(self.addresses) || has(self.dhcp) || has(self.ipv6Suffixes))",
        fieldPath = ".nodeAddresses",
        message =
                "a pool of the nodes' own addresses has no addresses, ipv6Suffixes or dhcp. Put those in a second pool")
@ValidationRule(
        value = "!has(self.addresses) || self.addresses.all(a, a.contains('-')"
                + " ? isIP(a.substring(0, a.indexOf('-')).trim()) && isIP(a.substring(a.indexOf('-') + 1).trim())"
                + " : isIP(a.trim()) || isCIDR(a.replace(' ', '')))",
        fieldPath = ".addresses",
        message = "each entry must be a CIDR (192.168.1.240/28), a range with both ends in full"
                + " (192.168.1.240-192.168.1.250) or one address, with no leading zeros")
public record PoolSpec(
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(min = 1, max = PoolSpec.MAX_ENTRIES)
        @JsonPropertyDescription("Each entry is a CIDR (192.168.1.240/28), a range (192.168.1.240-192.168.1.250) or"
                + " one address, IPv4 or IPv6. Keep them outside the router's DHCP range.")
        List<@Size(max = 100) String> addresses,

        @Default("true")
        @JsonPropertyDescription("When false, only Services that ask for this pool or one of its addresses use it.")
        @Nullable
        Boolean autoAssign,

        @Default("false")
        @JsonPropertyDescription("Skip IPv4 addresses that end in .0 or .255, which some devices refuse.")
        @Nullable
        Boolean avoidBuggyIPs,

        @JsonPropertyDescription("Limits the pool to some Services, and ranks it among pools that match.") @Nullable
        ServiceAllocation serviceAllocation,

        @JsonPropertyDescription("What to do with the NodePorts of this pool's Services.") @Nullable
        NodePortPolicy nodePorts,

        @Default("true")
        @JsonPropertyDescription("When false, addresses are assigned but no node announces them, by ARP, NDP or BGP.")
        @Nullable
        Boolean announce,

        @Default("true")
        @JsonPropertyDescription("Ask the LAN whether a new address is taken before a Service gets it. Turn it off"
                + " where a router does proxy ARP.")
        @Nullable
        Boolean conflictCheck,

        @JsonPropertyDescription(
                "When true, a Service with the same sharing key can join an address that only other namespaces' Services have. Unset means false.")
        @Nullable
        Boolean shareAcrossNamespaces,

        @JsonPropertyDescription(
                "Lease each IPv4 address from the LAN's DHCP server, once the pool's own addresses are used up. An empty object is enough.")
        @Nullable
        DhcpSettings dhcp,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @Size(min = 1, max = PoolSpec.MAX_ENTRIES)
        @JsonPropertyDescription(
                "The last 64 bits of IPv6 addresses, such as ::100-::1ff. The first 64 are those of the nodes' current global prefix.")
        List<@Size(max = 100) String> ipv6Suffixes,

        @JsonPropertyDescription(
                "Give Services the nodes' own addresses, where no address is to spare. Each port then goes to one Service. An empty object is enough.")
        @Nullable
        NodeAddressSettings nodeAddresses) {
    public static final int MAX_ENTRIES = 256;

    public PoolSpec {
        addresses = requireNonNullElse(addresses, List.of());
        ipv6Suffixes = requireNonNullElse(ipv6Suffixes, List.of());
    }

    public static PoolSpec of(List<String> addresses) {
        return new PoolSpec(addresses, null, null, null, null, null, null, null, null, List.of(), null);
    }

    public static PoolSpec avoidingBuggyIps(List<String> addresses) {
        return new PoolSpec(addresses, null, true, null, null, null, null, null, null, List.of(), null);
    }

    /** A pool as MetalLB has it, where Services of any namespaces may share an address. */
    public static PoolSpec fromMetalLb(
            List<String> addresses,
            @Nullable Boolean autoAssign,
            @Nullable Boolean avoidBuggyIPs,
            @Nullable ServiceAllocation limits) {
        return new PoolSpec(
                addresses, autoAssign, avoidBuggyIPs, limits, null, null, null, true, null, List.of(), null);
    }

    public static PoolSpec fromLan(@Nullable DhcpSettings dhcp, List<String> ipv6Suffixes) {
        return new PoolSpec(List.of(), null, null, null, null, null, null, null, dhcp, ipv6Suffixes, null);
    }

    public static PoolSpec ofNodes(NodeAddressSettings nodes) {
        return new PoolSpec(List.of(), null, null, null, null, null, null, null, null, List.of(), nodes);
    }
}
