package io.fairlead.provider.nodeports;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodePortPolicy;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What to do about a Service's NodePorts. */
public sealed interface NodePortPlan {
    /** Write these values to the Service. */
    record Change(List<PortFacts.Port> ports, boolean allocate, boolean turnedOff) implements NodePortPlan {}

    /** Nothing to write; {@code note} adds to the description of the hops. */
    record Settled(Reason reason, String note) implements NodePortPlan {
        /** The same, for pods that believe a PROXY header. Only NodePorts that the user asked for are still open. */
        Settled besideTheBalancer(PortFacts facts) {
            return facts.ports().stream()
                            .anyMatch(port ->
                                    port.nodePort() != null && port.protocol().equals("TCP"))
                    ? new Settled(
                            Reason.NodePortsBypassBalancer,
                            "A client of a NodePort passes by the balancer, and can send a PROXY header of its own. To close them, remove each nodePort and allocateLoadBalancerNodePorts: true from the Service.")
                    : new Settled(reason, "The pods expect a PROXY header, which only the balancer may send.");
        }
    }

    /**
     * Decides.
     *
     * @param policy null if no pool has a say at present
     * @param needed whether the provider sends its traffic through NodePorts
     * @param inUse the cluster's NodePorts, asked for only when a port has to move
     */
    static NodePortPlan of(
            PortFacts facts, @Nullable NodePortPolicy policy, boolean needed, Supplier<Set<Integer>> inUse) {
        if (needed) {
            return facts.ports().stream().allMatch(port -> port.nodePort() != null)
                    ? intoRange(facts, policy, inUse, new Settled(Reason.NodePortsOpen, ""))
                    : new Settled(
                            Reason.NodePortsRequired,
                            "This load balancer sends traffic through NodePorts. Set allocateLoadBalancerNodePorts to true, or pin a nodePort on each port.");
        }
        boolean release = policy != null && policy.policy() == NodePortPolicy.Policy.Release;
        List<PortFacts.Port> pinnedOnly = facts.ports().stream()
                .map(port -> port.isUnpinned() ? port.with(null) : port)
                .toList();
        if (facts.allocate()) {
            if (!release) {
                String hint = pinnedOnly.equals(facts.ports())
                        ? ""
                        : "Set allocateLoadBalancerNodePorts to false to close those that are not pinned.";
                return intoRange(facts, policy, inUse, new Settled(Reason.NodePortsOpen, hint));
            }
            return facts.userWantsNodePorts()
                    ? intoRange(
                            facts,
                            policy,
                            inUse,
                            new Settled(
                                    Reason.NodePortsKeptByUser,
                                    "The pool's policy is Release, but the Service sets allocateLoadBalancerNodePorts to true, and that wins."))
                    : new Change(pinnedOnly, false, true);
        }
        if (policy != null && !release && facts.turnedOff() && !facts.allocateIsUsers()) {
            return new Change(facts.ports(), true, false);
        }
        if (!pinnedOnly.equals(facts.ports())) {
            return new Change(pinnedOnly, false, facts.turnedOff());
        }
        boolean noneOpen = facts.ports().stream().allMatch(port -> port.nodePort() == null);
        return new Settled(
                noneOpen ? Reason.NodePortsReleased : Reason.NodePortsOpen,
                facts.turnedOff() && release ? "The pool's policy is Release." : "");
    }

    private static NodePortPlan intoRange(
            PortFacts facts, @Nullable NodePortPolicy policy, Supplier<Set<Integer>> inUse, Settled otherwise) {
        PortRange range = PortRange.of(policy).orElse(null);
        if (range == null) {
            return otherwise;
        }
        // A TCP and a UDP port may have the same NodePort, and then move together.
        List<Integer> strays = facts.ports().stream()
                .filter(PortFacts.Port::isUnpinned)
                .map(port -> requireNonNull(port.nodePort()))
                .filter(nodePort -> !range.contains(nodePort))
                .distinct()
                .toList();
        if (strays.isEmpty()) {
            return otherwise;
        }
        Set<Integer> taken = inUse.get();
        List<Integer> free = IntStream.rangeClosed(range.first(), range.last())
                .boxed()
                .filter(port -> !taken.contains(port))
                .limit(strays.size())
                .toList();
        if (free.size() < strays.size()) {
            return new Settled(
                    Reason.NodePortRangeExhausted,
                    "The pool's NodePort range %s is full, so the ports stay where they are. Widen nodePorts.range."
                            .formatted(range));
        }
        List<PortFacts.Port> moved = facts.ports().stream()
                .map(port -> port.isUnpinned() && strays.contains(port.nodePort())
                        ? port.with(free.get(strays.indexOf(port.nodePort())))
                        : port)
                .toList();
        return new Change(moved, facts.allocate(), facts.turnedOff());
    }
}
