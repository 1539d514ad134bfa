package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Map;

@ValidationRule(value = Selector.PREFERRED_KEYS_EXIST, fieldPath = ".preference", message = Selector.NO_SUCH_KEY)
public record NodePreference(
        @Required @Min(1) @Max(100) @JsonPropertyDescription("What a matching node gains, from 1 to 100.")
        int weight,

        @Required @JsonPropertyDescription("The nodes that gain it, by label.")
        Selector preference) {
    public NodePreference {
        preference = requireNonNullElse(preference, new Selector(Map.of(), List.of()));
    }
}
