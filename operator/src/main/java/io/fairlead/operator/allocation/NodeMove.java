package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.NodeSource;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Overlap;
import io.fairlead.operator.request.Refusal;
import java.util.List;
import java.util.Optional;

/** Decides when a Service stays on the nodes' own addresses, and what it shows on its way there or back. */
record NodeMove(Inquiry inquiry) {
    /** Returns its allocation if it has those and asks for nothing else. One that shows none may look elsewhere. */
    Optional<Allocation> staying() {
        NodeGrant grant = inquiry.applicant().onNodes();
        AddressRequest request = inquiry.request();
        boolean stays = grant != null
                && (request.fault() != null
                        || (request.addresses().isEmpty()
                                && !request.wantsALease()
                                && grant.pool().equals(requireNonNullElse(request.pool(), grant.pool()))));
        if (!stays) {
            return Optional.empty();
        }
        return NodeSource.held(inquiry)
                .filter(list ->
                        !list.ports().isEmpty() && (list.granted() || hasItsPool(list) || inquiry.hasAnAddress()))
                .map(list -> Allocation.onNodes(inquiry, list));
    }

    private boolean hasItsPool(NodeList list) {
        return inquiry.pools().named(list.pool()).filter(Pool::isOfNodes).isPresent();
    }

    /** Returns the slots as they are, unless the Service would change its kind of address with no overlap, though it asks for one. */
    List<Slot> checked(List<Slot> planned) {
        boolean crosses = inquiry.applicant().onNodes() != null
                ? planned.stream().anyMatch(slot -> slot.isGaining() || slot.onNodes() != null)
                : planned.getFirst().onNodes() != null;
        if (!crosses
                || !inquiry.hasAnAddress()
                || Overlap.of(inquiry.applicant()).length().isZero()) {
            return planned;
        }
        Refusal refusal = new Refusal(
                Reason.InvalidAnnotation,
                "%s does not cover a move to or from the nodes' own addresses. Remove it to move at once, or make a second Service."
                        .formatted(Names.ADDRESS_OVERLAP));
        return planned.stream()
                .map(slot -> new Slot(slot.family(), slot.held(), null, refusal))
                .toList();
    }

    /** Returns the plan, with the nodes' addresses that the Service has for as long as the plan gives it no other. */
    Plan orMeanwhile(Plan plan) {
        if (plan.allocation().onNodes() != null
                || !plan.allocation().addresses().isEmpty()) {
            return plan;
        }
        return NodeSource.held(inquiry)
                .filter(list -> !list.addresses().isEmpty())
                .map(list -> new Plan(plan.wanted(), plan.allocation().keeping(list)))
                .orElse(plan);
    }
}
