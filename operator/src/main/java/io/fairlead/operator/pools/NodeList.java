package io.fairlead.operator.pools;

import io.fairlead.api.Finding;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.fairlead.operator.request.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pool of the nodes' own addresses has for one Service, in all of its families.
 *
 * @param ports those that it has on the nodes. One that cannot be served keeps those that it had.
 * @param granted whether those are all that it asks for
 * @param nodes the names of the nodes whose addresses it shows
 * @param refusal why it lacks what it asks for
 * @param warnings on nodes that it goes without, and on a pool that has gone
 * @param announced null while there is nothing to tell
 */
public record NodeList(
        String pool,
        List<String> ports,
        boolean granted,
        List<String> nodes,
        List<Ip> addresses,
        @Nullable Refusal refusal,
        List<Refusal> warnings,
        @Nullable Finding announced) {

    public Stream<Finding> tags() {
        return Stream.concat(
                Stream.of(StatusTags.onNodesOf(pool)), ports.stream().map(StatusTags::portOnNodes));
    }

    /** It is younger than any that a status has. */
    public NodeGrant asGrant() {
        return new NodeGrant(pool, ports.stream().collect(Collectors.toMap(port -> port, _ -> Instant.MAX)), List.of());
    }

    /** It names no node, so that a node's death is no Event on every Service. */
    public String describe() {
        return "Assigned the nodes' own addresses from pool %s, with %s.".formatted(pool, Text.some(ports));
    }
}
