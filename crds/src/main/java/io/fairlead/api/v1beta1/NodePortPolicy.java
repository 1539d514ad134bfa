package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record NodePortPolicy(
        @Default("Keep")
        @JsonPropertyDescription("Keep leaves NodePorts open. Release closes those that the user did not ask for;"
                + " the address does not need them.")
        @Nullable
        Policy policy,

        @Size(max = 20)
        @Pattern("^ *[0-9]{1,5} *(- *[0-9]{1,5} *)?$")
        @JsonPropertyDescription("NodePorts that the user did not pin are moved into this range, such as"
                + " 30000-30099. It must lie in the cluster's NodePort range.")
        @Nullable
        String range) {
    public enum Policy {
        Keep,
        Release
    }
}
