package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record PoolStatus(
        @JsonPropertyDescription(
                "The addresses that Services may ask for, each entry from its first address to its last.")
        List<String> ranges,

        @JsonPropertyDescription("Addresses in use, of both families. For a pool with nodeAddresses, its Services.")
        long used,

        @JsonPropertyDescription("Addresses left, of both families. Counts stop at 2^63-1.")
        long free,

        @JsonPropertyDescription("IPv4 addresses in use.") long assignedIPv4,
        @JsonPropertyDescription("IPv4 addresses left.") long availableIPv4,
        @JsonPropertyDescription("IPv6 addresses in use.") long assignedIPv6,
        @JsonPropertyDescription("IPv6 addresses left.") long availableIPv6,

        @JsonPropertyDescription("Ready says whether the pool can be used and, if not, which entry to correct.")
        List<StatusCondition> conditions,

        @JsonPropertyDescription(
                "For a pool with dhcp, the clusterID in use. Copy it to the pool of a rebuilt cluster.")
        @Nullable
        String clusterID,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
                "For a pool with ipv6Suffixes, the global prefixes that the nodes hold, the newest first.")
        List<String> ipv6Prefixes,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription(
                "The first 1,000 of its addresses that were found on other machines. No BGP aggregate covers one.")
        List<String> onOtherMachines,

        @JsonPropertyDescription("What the chart's admission policy keeps out of Services' externalIPs.") @Nullable
        Guard guard,

        @JsonPropertyDescription("The pool in a few words, for kubectl get.") @Nullable
        Summary summary,

        @JsonPropertyDescription("For a pool with nodeAddresses, its nodes and the ports that are taken on them.")
        @Nullable
        OnNodes nodeAddresses) {

    public record OnNodes(
            @JsonPropertyDescription("How many of its nodes are fit and run a speaker.")
            int fitNodes,

            @JsonPropertyDescription("How many Services have ports on them.")
            int services,

            @JsonPropertyDescription("The addresses of all its nodes.")
            List<String> addresses,

            @JsonPropertyDescription(
                    "What has each port that is taken on any of them, such as TCP/80. The chart's admission policy reads this.")
            Map<String, String> takenPorts) {
        public OnNodes {
            addresses = requireNonNullElse(addresses, List.of());
            takenPorts = requireNonNullElse(takenPorts, Map.of());
        }
    }

    public record Guard(
            @JsonPropertyDescription("The ranges from which Fairlead chooses addresses.")
            List<String> ranges,

            @JsonPropertyDescription(
                    "Addresses that Services have outside those ranges, such as DHCP leases. The first pool also lists those of deleted pools.")
            List<String> addresses,

            @JsonPropertyDescription("The nodes' own addresses in those ranges, which are allowed.")
            List<String> except) {
        public Guard {
            ranges = requireNonNullElse(ranges, List.of());
            addresses = requireNonNullElse(addresses, List.of());
            except = requireNonNullElse(except, List.of());
        }
    }

    public record Summary(
            @JsonPropertyDescription("Its first entries, and DHCP if it leases addresses.")
            String addresses,

            @JsonPropertyDescription("IPv4 addresses left, or a dash if it gives none.")
            String freeIPv4,

            @JsonPropertyDescription("IPv6 addresses left, or a dash if it gives none.")
            String freeIPv6) {}

    public PoolStatus {
        ipv6Prefixes = requireNonNullElse(ipv6Prefixes, List.of());
        onOtherMachines = requireNonNullElse(onOtherMachines, List.of());
        ranges = requireNonNullElse(ranges, List.of());
        conditions = requireNonNullElse(conditions, List.of());
    }
}
