package io.fairlead.cli.diagnosis;

import io.fairlead.api.Finding;
import io.fairlead.cli.StatusAuthor;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.provider.nodeports.PortFacts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A Service as written, and what controllers have said of it.
 *
 * @param addresses those in its status: IP addresses or host names
 * @param proxied whether kube-proxy leaves those addresses to a proxy
 * @param fields the names of the fields that its spec sets
 */
public record ServiceView(
        String namespace,
        String name,
        String type,
        @Nullable String loadBalancerClass,
        @Nullable String externalName,
        List<String> clusterIps,
        List<String> addresses,
        boolean proxied,
        Map<String, String> selector,
        Map<String, String> annotations,
        List<Port> ports,
        Traffic traffic,
        Set<String> fields,
        List<Finding> conditions) {

    public record Port(String name, PortFacts.Port facts) {}

    /** The fields that say who may send traffic, and which pods get it. */
    public record Traffic(boolean externalLocal, boolean internalLocal, boolean affinity, List<String> sourceRanges) {}

    public String key() {
        return namespace + "/" + name;
    }

    public boolean isLoadBalancer() {
        return type.equals("LoadBalancer");
    }

    public boolean isAlias() {
        return type.equals("ExternalName");
    }

    boolean isHeadless() {
        return clusterIps.contains("None");
    }

    Optional<Finding> condition(String conditionType) {
        return conditions.stream()
                .filter(each -> each.type().equals(conditionType))
                .findFirst();
    }

    /** The tunnel that wrote the status, unless another controller has replaced its address. */
    Optional<StatusTags.Tunnel> tunnel() {
        return Optional.ofNullable(StatusTags.in(conditions).tunnel())
                .filter(_ -> StatusAuthor.of(addresses, conditions, "") != StatusAuthor.OTHER_ADDRESS);
    }

    /** The pool whose nodes' own addresses it has. */
    Optional<String> nodePool() {
        return StatusTags.nodePoolIn(conditions.stream().map(Finding::type));
    }

    public Optional<String> tunnelHost() {
        return tunnel().map(StatusTags.Tunnel::host);
    }
}
