package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fairlead.model.claim.Announcers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Placement(
        @JsonPropertyDescription("The node that answers. Unset when no node is eligible, or the pool is not announced.")
        @Nullable
        String holder,

        @JsonPropertyDescription("The nodes that take over from the holder, in order.")
        List<String> standbys,

        @JsonPropertyDescription("While there is no holder, the node that runs the conflict check.") @Nullable
        String checker,

        @JsonPropertyDescription("Counts the moves of the address. Of the spec and the status, the one with the"
                + " higher term is the newer.")
        int term,

        @JsonPropertyDescription("The interfaces that L2Advertisements allow, by node. A node not listed may use any.")
        Map<String, List<String>> interfaces) {
    public static final Placement NOWHERE = new Placement(null, List.of(), null, 0, Map.of());

    public Placement {
        standbys = requireNonNullElse(standbys, List.of());
        interfaces = requireNonNullElse(interfaces, Map.of());
    }

    /** Who answers now. That is as placed, unless the status tells of a takeover. */
    public Announcers announcers(@Nullable ClaimStatus status) {
        Announcers placed = new Announcers(holder, standbys, term);
        return status == null ? placed : placed.afterReport(status.node(), status.term());
    }

    /** The holder, then the standbys, as placed. */
    public List<String> candidates() {
        return announcers(null).inOrder();
    }

    /** The node that was told to report on the address: the holder, or else the checker. */
    public @Nullable String reporter() {
        return reporter(null);
    }

    /** The same, unless the status tells of a takeover. */
    public @Nullable String reporter(@Nullable ClaimStatus status) {
        String answering = announcers(status).holder();
        return answering != null ? answering : checker;
    }

    /** Whether the status is about this placement or a later one. A takeover can happen to reach the same term. */
    public boolean isCarriedOutBy(@Nullable ClaimStatus status) {
        return status != null
                && (status.term() > term
                        || (status.term() == term
                                && (reporter() == null || status.node().equals(reporter()))));
    }

    public List<String> interfacesOf(String node) {
        return interfaces.getOrDefault(node, List.of());
    }
}
