package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodeInterface(
        @Required @JsonPropertyDescription("The interface's name.")
        String name,

        @Required @JsonPropertyDescription("Its MAC address.")
        String mac,

        @JsonPropertyDescription("Its addresses, each with the prefix length of its subnet.")
        List<String> subnets,

        @JsonPropertyDescription("Whether a default route leaves through it.")
        boolean defaultRoute) {
    public NodeInterface {
        subnets = requireNonNullElse(subnets, List.of());
    }
}
