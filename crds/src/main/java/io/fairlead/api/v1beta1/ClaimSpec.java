package io.fairlead.api.v1beta1;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ClaimSpec(
        @Required @Size(max = 45) @JsonPropertyDescription("The address, in its canonical spelling.")
        String address,

        @Required @JsonPropertyDescription("The pool that covers the address, or the last one that did.")
        String pool,

        @Required
        @Size(min = 1)
        @JsonPropertyDescription("The Services that have the address. Several share it by a common key.")
        List<ClaimMember> services,

        @JsonPropertyDescription("Whether a node is to answer for the address, as its pool says.")
        boolean announce,

        @JsonPropertyDescription("Whether to look for other machines that use the address, as its pool says.")
        boolean conflictCheck,

        @Required @JsonPropertyDescription("The nodes that answer for the address.")
        Placement placement) {
    public ClaimSpec withServices(List<ClaimMember> members) {
        return new ClaimSpec(address, pool, members, announce, conflictCheck, placement);
    }

    public ClaimSpec withPlacement(Placement nodes) {
        return new ClaimSpec(address, pool, services, announce, conflictCheck, nodes);
    }
}
