package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.ArrayList;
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
        boolean defaultRoute,

        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        @JsonPropertyDescription("The other MAC addresses that it sends from, as a bond in the mode balance-alb does.")
        List<String> memberMacs) {

    public NodeInterface {
        memberMacs = requireNonNullElse(memberMacs, List.of());
        subnets = requireNonNullElse(subnets, List.of());
    }

    public static NodeInterface of(Link link) {
        List<String> subnets = link.subnets().stream().map(Subnet::toString).toList();
        return new NodeInterface(
                link.name(),
                link.mac().toString(),
                subnets,
                link.defaultRoute(),
                link.memberMacs().stream().map(Mac::toString).toList());
    }

    /** Leaves out entries that cannot be read, so that one bad Speaker object holds up nothing else. */
    public static List<Link> links(List<NodeInterface> interfaces) {
        List<Link> links = new ArrayList<>();
        for (NodeInterface each : interfaces) {
            try {
                List<Subnet> subnets = each.subnets.stream().map(Subnet::parse).toList();
                links.add(new Link(
                        each.name,
                        Mac.parse(each.mac),
                        subnets,
                        each.defaultRoute,
                        each.memberMacs.stream().map(Mac::parse).toList()));
            } catch (IllegalArgumentException unreadable) {
                // The node is then reported as having no usable interface.
            }
        }
        return List.copyOf(links);
    }
}
