package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ServiceAllocation(
        @Min(0)
        @JsonPropertyDescription(
                "Among pools that match a Service, the lowest number is tried first. 0 or unset" + " comes last.")
        @Nullable
        Integer priority,

        @Size(max = 256) @JsonPropertyDescription("Namespaces whose Services may use the pool.")
        List<String> namespaces,

        @Size(max = 32) @JsonPropertyDescription("More namespaces, by label. One matching selector is enough.")
        List<Selector> namespaceSelectors,

        @Size(max = 32)
        @JsonPropertyDescription("Services that may use the pool, by label. One matching selector is enough.")
        List<Selector> serviceSelectors) {
    public ServiceAllocation {
        namespaces = requireNonNullElse(namespaces, List.of());
        namespaceSelectors = requireNonNullElse(namespaceSelectors, List.of());
        serviceSelectors = requireNonNullElse(serviceSelectors, List.of());
    }
}
