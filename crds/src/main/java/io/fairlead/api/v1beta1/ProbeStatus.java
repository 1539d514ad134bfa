package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
        Map<String, List<Result>> results,

        @Size(max = ProbeStatus.MAX_ENTRANCES)
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The tries of the Service's own addresses, as a client on the LAN would make them.")
        List<Entrance> entrances,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("By node, what came of each of that node's entrances, in their order.")
        Map<String, List<Result>> entered,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The Service's addresses that BGP advertises. No try goes through a router.")
        List<String> routed) {

    public static final int MAX_TARGETS = 64;
    public static final int MAX_NODES = 100;
    public static final int MAX_ENTRANCES = 32;

    public ProbeStatus {
        targets = requireNonNullElse(targets, List.of());
        nodes = requireNonNullElse(nodes, List.of());
        results = requireNonNullElse(results, Map.of());
        entrances = requireNonNullElse(entrances, List.of());
        entered = requireNonNullElse(entered, Map.of());
        routed = requireNonNullElse(routed, List.of());
    }

    public ProbeStatus withRouted(List<String> addresses) {
        return new ProbeStatus(targets, nodes, partial, results, entrances, entered, addresses);
    }

    public record Entrance(
            @Required @JsonPropertyDescription("The Service's address.")
            String address,

            @Required @JsonPropertyDescription("The Service's TCP port.")
            int port,

            @Required @JsonPropertyDescription("The node that announces the address.")
            String holder,

            @Required @JsonPropertyDescription("The holder's MAC, to which the try is sent.")
            String mac,

            @Required @JsonPropertyDescription("The node that tries.")
            String node,

            @Required @JsonPropertyDescription("The interface that it sends on.")
            String interfaceName,

            @Required @JsonPropertyDescription("The address that it sends from.")
            String source) {}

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
                .filter(node -> results.getOrDefault(node, List.of()).size() != targets.size()
                        || entered.getOrDefault(node, List.of()).size()
                                != entrancesOf(node).size())
                .toList();
    }

    public List<Entrance> entrancesOf(String node) {
        return entrances.stream().filter(each -> each.node.equals(node)).toList();
    }

    /** Empty until its node has answered. */
    public Optional<Result> resultOf(Entrance entrance) {
        return entered.getOrDefault(entrance.node, List.of()).stream()
                .skip(entrancesOf(entrance.node).indexOf(entrance))
                .findFirst();
    }
}
