package io.fairlead.operator.allocation;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.AnnotationMistakes;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.AddressSource.Description;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Applicant;
import io.fairlead.operator.request.Overlap;
import io.fairlead.operator.request.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the AddressAssigned condition of a Service that is to show these claims. */
record AssignedMessage(Inquiry inquiry, List<Claim> claims, List<Overlap.Retiring> retiring) {
    /**
     * @param decisive the refusal that makes the condition false
     * @param refusals those of every family
     * @param sourceSlip why a source ignores something that the Service asks of it
     */
    Finding of(@Nullable Refusal decisive, List<Refusal> refusals, Optional<String> sourceSlip) {
        List<String> slips = Stream.concat(slips(), sourceSlip.stream()).toList();
        Overlap overlap = Overlap.of(inquiry.applicant());
        String afterword = Stream.concat(retiring.stream().map(overlap::describe), slips.stream())
                .map(" "::concat)
                .collect(joining());
        if (decisive != null) {
            String kept = claims.stream()
                    .map(claim -> " Meanwhile it keeps " + claim.address() + ".")
                    .collect(joining());
            return Finding.of(Names.ADDRESS_ASSIGNED, decisive.reason(), decisive.message() + kept + afterword);
        }
        List<Description> descriptions = claims.stream()
                .map(claim -> AddressSource.of(inquiry, claim.address()).describe(inquiry, claim))
                .toList();
        List<Refusal> warnings =
                descriptions.stream().flatMap(each -> each.warnings().stream()).toList();
        String message = Stream.of(
                        descriptions.stream().map(Description::text),
                        warnings.stream().map(Refusal::message),
                        refusals.stream().map(refusal -> "The other family waits: " + refusal.message()))
                .flatMap(sentences -> sentences)
                .collect(joining(" "));
        boolean inPools = claims.stream().map(Claim::address).allMatch(this::isInAPool);
        Reason fine = warnings.stream()
                .map(Refusal::reason)
                .findFirst()
                .orElse(slips.isEmpty() ? Reason.Assigned : Reason.AssignedWithWarnings);
        return Finding.of(Names.ADDRESS_ASSIGNED, inPools ? fine : Reason.AssignedOutsidePools, message + afterword);
    }

    /** The same for a Service that has ports on the nodes' own addresses. */
    Finding of(NodeList list) {
        Stream<String> pin = Stream.ofNullable(inquiry.applicant().facts().pin())
                .map(_ -> "%s has no effect on the nodes' own addresses. Choose nodes with the pool's nodeSelectors."
                        .formatted(Names.NODE));
        List<String> slips = Stream.concat(slips(), pin).toList();
        String afterword = slips.stream().map(" "::concat).collect(joining());
        Refusal refusal =
                list.refusal() != null ? list.refusal() : inquiry.request().fault();
        if (refusal != null) {
            return Finding.of(Names.ADDRESS_ASSIGNED, refusal.reason(), refusal.message() + afterword);
        }
        Reason fine = list.warnings().stream()
                .map(Refusal::reason)
                .findFirst()
                .orElse(slips.isEmpty() ? Reason.Assigned : Reason.AssignedWithWarnings);
        String warnings =
                list.warnings().stream().map(each -> " " + each.message()).collect(joining());
        return Finding.of(Names.ADDRESS_ASSIGNED, fine, list.describe() + warnings + afterword);
    }

    private boolean isInAPool(Ip address) {
        return inquiry.pools().covering(address).isPresent();
    }

    /** Returns what the user meant to ask for, and asked for in a way that is not read. */
    private Stream<String> slips() {
        Applicant applicant = inquiry.applicant();
        AddressRequest request = inquiry.request();
        Stream<String> external = inquiry.ledger().usesBy(applicant.facts().key()).stream()
                .filter(use -> use.field() == Use.Field.externalIPs)
                .map(Use::address)
                .filter(address -> isInAPool(address) && !request.addresses().contains(address))
                .filter(address -> claims.stream().map(Claim::address).noneMatch(address::equals))
                .limit(1)
                .map(address ->
                        "%s in spec.externalIPs is not announced for it. To ask for that address, use the annotation %s."
                                .formatted(address, Names.ADDRESSES));
        boolean asks = !request.addresses().isEmpty() || request.wantsALease();
        return Stream.concat(
                AnnotationMistakes.in(applicant.annotations(), applicant.facts().labels(), asks).stream(), external);
    }
}
