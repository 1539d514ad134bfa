package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import java.util.List;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NodeAddressSettings(
        @Size(max = 32)
        @JsonPropertyDescription(
                "The nodes whose addresses are shown. Unset means all that are not excluded from load balancers, or the excluded ones when no other remains.")
        List<Selector> nodeSelectors) {
    public static final NodeAddressSettings DEFAULT = new NodeAddressSettings(List.of());

    public NodeAddressSettings {
        nodeSelectors = requireNonNullElse(nodeSelectors, List.of());
    }
}
