package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;

@JsonInclude(JsonInclude.Include.NON_NULL)
public record ProbeStatus(
        @Size(max = ProbeStatus.MAX_TARGETS)
        @JsonPropertyDescription("The TCP ports of the Service's serving endpoints.")
        List<Target> targets,

        @Size(max = ProbeStatus.MAX_NODES) @JsonPropertyDescription("The nodes whose speakers are asked.")
        List<String> nodes,

        @JsonPropertyDescription("Whether targets or nodes were left out, because there are too many.")
        boolean partial,

        @JsonPropertyDescription("By node, what came of each target, in the targets' order.")
        Map<String, List<Result>> results) {

    public static final int MAX_TARGETS = 64;
    public static final int MAX_NODES = 100;

    public ProbeStatus {
        targets = requireNonNullElse(targets, List.of());
        nodes = requireNonNullElse(nodes, List.of());
        results = requireNonNullElse(results, Map.of());
    }

    public record Target(
            @Required @JsonPropertyDescription("The pod's name, or the address if the endpoint is no pod.")
            String pod,

            @Required @JsonPropertyDescription("The pod's node, or empty.")
            String node,

            @Required @JsonPropertyDescription("The endpoint's address.")
            String address,

            @Required @JsonPropertyDescription("The endpoint's TCP port.")
            int port) {}

    public enum Result {
        Connected,
        Refused,
        TimedOut,
        Unreachable,
        /** The address is one that no pod has, such as the node's loopback. */
        NotTried
    }

    /** The nodes that were asked and have not answered for every target. */
    public List<String> unanswered() {
        return nodes.stream()
                .filter(node -> results.getOrDefault(node, List.of()).size() != targets.size())
                .toList();
    }
}
