package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A BGPAdvertisement as one node is to use it. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record NodeAdvertisement(
        @Required @JsonPropertyDescription("The BGPAdvertisement's name.")
        String name,

        @JsonPropertyDescription("Those of the node's peers that hear it.")
        List<String> peers,

        @JsonPropertyDescription("The routes' local preference.") @Nullable
        Long localPref,

        @JsonPropertyDescription("The routes' communities, as numbers.")
        List<String> communities,

        @JsonPropertyDescription("Whether the node does not forward, and so has left its ECMP routes to other nodes.")
        boolean withdrawn) {

    public NodeAdvertisement {
        peers = requireNonNullElse(peers, List.of());
        communities = requireNonNullElse(communities, List.of());
    }

    public NodeAdvertisement withdrawn(boolean isWithdrawn) {
        return new NodeAdvertisement(name, peers, localPref, communities, isWithdrawn);
    }
}
