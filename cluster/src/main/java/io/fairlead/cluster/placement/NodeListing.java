package io.fairlead.cluster.placement;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the nodes whose own addresses a Service shows in one family. A node that leaves the list stops serving at once,
 * while clients still have its address from DNS, so it takes more to join the list than to stay on it.
 *
 * @param local whether the Service has externalTrafficPolicy Local
 * @param shown the addresses in its status
 * @param avoidsExcluded whether nodes that are excluded from load balancers are a last resort
 */
public record NodeListing(
        Topology topology, Backends backends, boolean local, Set<Ip> shown, boolean avoidsExcluded, Family family) {

    /**
     * The nodes whose addresses a Service shows.
     *
     * @param lack why no node of the list can serve, if that is for want of pods
     */
    public record Listed(List<NodeHost> nodes, @Nullable Finding lack) {}

    /**
     * Returns the nodes to show.
     *
     * @param free the nodes on which the Service's ports are known to be free
     * @param moreToCome whether a node that is not excluded is about to report its ports
     */
    public Listed among(List<NodeHost> free, boolean moreToCome) {
        List<NodeHost> able = free.stream().filter(host -> host.has(family)).toList();
        List<NodeHost> before = able.stream().filter(this::isShown).toList();
        boolean balanced = backends.way() == Backends.Way.BALANCED;
        Map<String, Integer> pods = local || balanced ? topology.podsByNode(backends, family) : null;
        List<NodeHost> withPods = able.stream()
                .filter(host -> pods == null || pods.containsKey(host.name()))
                .toList();
        if (withPods.isEmpty()) {
            return new Listed(before, able.isEmpty() ? null : noLocalPod(balanced));
        }
        Set<String> working = working(withPods);
        // After an outage of the whole LAN, the first node back must not be left alone on the list.
        boolean anyHaven = withPods.stream().anyMatch(this::isHaven);
        List<NodeHost> listed = withPods.stream()
                .filter(host -> working.contains(host.name()) || (!anyHaven && isShown(host)))
                .toList();
        boolean anyOrdinary =
                moreToCome || withPods.stream().anyMatch(host -> working.contains(host.name()) && !isExcluded(host));
        List<NodeHost> chosen = listed.stream()
                .filter(host -> !avoidsExcluded || !isExcluded(host) || !anyOrdinary || (moreToCome && isShown(host)))
                .toList();
        return new Listed(chosen.isEmpty() ? before : chosen, null);
    }

    private Set<String> working(List<NodeHost> hosts) {
        boolean anyStays = hosts.stream().anyMatch(host -> isShown(host) && mayStay(host));
        return hosts.stream()
                .filter(host -> isShown(host) ? mayStay(host) : anyStays ? isHaven(host) : mayJoin(host))
                .map(NodeHost::name)
                .collect(Collectors.toSet());
    }

    private boolean isShown(NodeHost host) {
        return host.addresses().stream().anyMatch(address -> address.family() == family && shown.contains(address));
    }

    private boolean mayStay(NodeHost host) {
        NodeFacts node = topology.nodes().get(host.name());
        return !host.speakerOverdue()
                && (node == null
                        || (!node.isGone()
                                && node.fitness().flawFor(backends.changedMs()).isEmpty()));
    }

    private boolean mayJoin(NodeHost host) {
        NodeFacts node = topology.nodes().get(host.name());
        return node != null && node.suitsANewAddress();
    }

    private boolean isHaven(NodeHost host) {
        NodeFacts node = topology.nodes().get(host.name());
        return node != null && node.suitsANewAddress() && node.fitness().isHaven();
    }

    public static boolean isExcluded(NodeHost host) {
        return host.labels().containsKey(Names.EXCLUDE_NODE_LABEL);
    }

    private static Finding noLocalPod(boolean balanced) {
        return balanced
                ? Criterion.finding(
                        Reason.NoEligibleNode,
                        "No node of the pool has a ready balancer. Check the pods and the nodeSelector of the fairlead-balancer DaemonSet.")
                : Criterion.finding(
                        Reason.NoLocalEndpoints,
                        "externalTrafficPolicy is Local, and no node of the pool has a ready pod. Check the Service's selector and its pods' readiness.");
    }
}
