package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record ClaimStatus(
        @Required @JsonPropertyDescription("The node that reports.")
        String node,

        @Required @JsonPropertyDescription("The interface that it uses for the address.")
        String interfaceName,

        @JsonPropertyDescription("The term that it reports on. A standby that takes over raises it.")
        int term,

        @Required
        @JsonPropertyDescription("Announced: the node answers. Checked: the address is free, and no node is to"
                + " answer yet. Blocked: another machine had it first, so the node keeps quiet.")
        State state,

        @JsonPropertyDescription("The MAC of another machine that answers for the address.") @Nullable
        String conflictMac,

        @JsonPropertyDescription("The cluster node that has that MAC, if one has.") @Nullable
        String conflictNode,

        @JsonPropertyDescription("Announced says the same in words.")
        List<StatusCondition> conditions) {
    public ClaimStatus {
        conditions = requireNonNullElse(conditions, List.of());
    }

    public enum State {
        Announced,
        Checked,
        Blocked
    }

    /** This report in words, as both the claim and its Services give it. */
    public Finding describe(String conditionType, String address) {
        if (conflictNode != null) {
            return Finding.of(
                    conditionType,
                    Reason.AddressConflict,
                    "Something else on node %s (%s) answers for %s. If kube-proxy runs in IPVS mode, set ipvs.strictARP to true in its configuration; otherwise stop MetalLB's speaker there, or remove the address from that node."
                            .formatted(conflictNode, conflictMac, address));
        }
        if (conflictMac != null) {
            return Finding.of(
                    conditionType,
                    Reason.AddressConflict,
                    "Another machine (%s) answers for %s, %s. Move that machine or the Service to another address, and keep the pool outside the DHCP range."
                            .formatted(
                                    conflictMac,
                                    address,
                                    state == State.Announced ? "as does node " + node : "so no node announces it"));
        }
        return state == State.Announced
                ? Finding.of(
                        conditionType,
                        Reason.Announced,
                        "%s is announced from node %s on interface %s.".formatted(address, node, interfaceName))
                : Finding.of(
                        conditionType,
                        Reason.NoLocalEndpoints,
                        address + " is free on the LAN, and waits for a node with a ready pod.");
    }

    public ClaimStatus withConditions(List<StatusCondition> described) {
        return new ClaimStatus(node, interfaceName, term, state, conflictMac, conflictNode, described);
    }
}
