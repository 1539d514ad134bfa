package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
@ValidationRule(
        value = "!has(self.ipAddressPoolSelectors) || self.ipAddressPoolSelectors.all(s, " + Selector.KEYS_EXIST + ")",
        fieldPath = ".ipAddressPoolSelectors",
        message = Selector.NO_SUCH_KEY)
@ValidationRule(
        value = "!has(self.nodeSelectors) || self.nodeSelectors.all(s, " + Selector.KEYS_EXIST + ")",
        fieldPath = ".nodeSelectors",
        message = Selector.NO_SUCH_KEY)
@ValidationRule(
        value = "!has(self.serviceSelectors) || self.serviceSelectors.all(s, " + Selector.KEYS_EXIST + ")",
        fieldPath = ".serviceSelectors",
        message = Selector.NO_SUCH_KEY)
public record AdvertisementSpec(
        @Size(max = 256) @JsonPropertyDescription("Pools, by name.")
        List<String> ipAddressPools,

        @Size(max = 32) @JsonPropertyDescription("More pools, by label.")
        List<Selector> ipAddressPoolSelectors,

        @Size(max = 32) @JsonPropertyDescription("Nodes that may announce. One matching selector is enough.")
        List<Selector> nodeSelectors,

        @Size(max = 32)
        @JsonPropertyDescription(
                "Interfaces that may announce, by name. The holder answers on each of them that it has.")
        List<String> interfaces,

        @Size(max = 32)
        @JsonPropertyDescription("Services that it applies to, by label. A Service of a selected pool that no"
                + " L2Advertisement applies to is not announced.")
        List<Selector> serviceSelectors,

        @Size(max = 32)
        @JsonPropertyDescription(
                "Nodes to use first. A node's weights add up, and an address moves to a fit node that has a higher sum than its holder.")
        List<NodePreference> preferredNodeSelectors,

        @JsonPropertyDescription(
                "Whether cordoning a node moves its addresses away. True unless set. A cordoned node is the last choice for a new address in either case.")
        @Nullable
        Boolean moveOnCordon) {
    public static final AdvertisementSpec EVERYTHING =
            new AdvertisementSpec(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), null);

    public AdvertisementSpec {
        ipAddressPools = requireNonNullElse(ipAddressPools, List.of());
        ipAddressPoolSelectors = requireNonNullElse(ipAddressPoolSelectors, List.of());
        nodeSelectors = requireNonNullElse(nodeSelectors, List.of());
        interfaces = requireNonNullElse(interfaces, List.of());
        serviceSelectors = requireNonNullElse(serviceSelectors, List.of());
        preferredNodeSelectors = requireNonNullElse(preferredNodeSelectors, List.of());
    }

    public List<Selector> preferences() {
        return preferredNodeSelectors.stream().map(NodePreference::preference).toList();
    }

    public int weightOf(Map<String, String> nodeLabels) {
        return preferredNodeSelectors.stream()
                .filter(each -> each.preference().matches(nodeLabels))
                .mapToInt(NodePreference::weight)
                .sum();
    }

    /** That of a node which matches every preference. */
    public int greatestWeight() {
        return preferredNodeSelectors.stream().mapToInt(NodePreference::weight).sum();
    }

    public boolean selects(String pool, Map<String, String> poolLabels) {
        return (ipAddressPools.isEmpty() && ipAddressPoolSelectors.isEmpty())
                || ipAddressPools.stream().anyMatch(name -> name.strip().equalsIgnoreCase(pool))
                || Selector.anyMatches(ipAddressPoolSelectors, poolLabels);
    }

    /** Takes the labels of the Services that share an address. */
    public boolean appliesTo(List<Map<String, String>> serviceLabels) {
        return serviceSelectors.isEmpty()
                || serviceLabels.stream().anyMatch(labels -> Selector.anyMatches(serviceSelectors, labels));
    }
}
