package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.AnnotationMistakes;
import io.fairlead.operator.allocation.CheckWait.Wait;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.dhcp.DhcpWish;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.placement.DesiredClaim;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What one Service is to have, across its families.
 *
 * @param wanted every claim that is to list the Service, as it should be stored
 */
record Plan(List<Claim> wanted, Allocation allocation) {
    static Plan of(Applicant applicant, Ledger ledger, ClusterView view, Conflicts conflicts) {
        AddressRequest request = AddressRequest.of(applicant).within(view.pools());
        SlotPlanner planner = new SlotPlanner(applicant, request, ledger, view, conflicts);
        List<Slot> planned = plan(applicant, planner);
        List<Ip> strangers = applicant.facts().addresses().stream()
                .filter(address ->
                        planner.isStrangers(address) && applicant.families().contains(address.family()))
                .toList();
        boolean tooEarly = planned.stream().anyMatch(Slot::isGaining) && isTooEarly(applicant, view, strangers);
        Optional<Refusal> refusal = refusal(applicant, request, planned);
        boolean gainsNothing = tooEarly || (refusal.isPresent() && applicant.needsEveryFamily());
        CheckWait check = new CheckWait(request, ledger, view);
        UnaryOperator<Claim> place = claim -> claim.version() == Claim.UNSTORED || check.lacksChecker(claim)
                ? DesiredClaim.of(claim, ledger, view, applicant.facts()).claim()
                : claim;
        List<Slot> slots = planned.stream()
                .map(slot -> gainsNothing && slot.isGaining() ? slot.withoutNext() : slot)
                .map(slot -> placed(slot, place))
                .toList();
        
        Map<Wait, Claim> waits = slots.stream()
                .filter(Slot::isGaining)
                .map(slot -> requireNonNull(slot.next()))
                .filter(Claim::isUnchecked)
                .collect(toMap(check::waitFor, claim -> claim, (first, _) -> first));
        Optional<Refusal> delay =
                Optional.ofNullable(waits.get(Wait.FOR_A_SPEAKER)).map(CheckWait::awaitingSpeaker);
        boolean waiting = tooEarly || delay.isPresent() || waits.containsKey(Wait.BRIEF);

        List<Claim> wanted = new ArrayList<>();
        List<Claim> shown = new ArrayList<>();
        for (Slot slot : slots) {
            if (slot.isGaining() && !waiting) {
                Claim next = requireNonNull(slot.next());
                ClaimMember member = next.member(applicant.facts().uid()).orElseThrow();
                Claim granted = next.withMember(
                                member.grantedAt(applicant.facts().version()))
                        .withProvisional(next.provisional() || check.leavesProvisional(next));
                wanted.add(granted);
                shown.add(granted);
            } else {
                slot.claims().forEach(wanted::add);
                Stream.ofNullable(slot.held()).forEach(shown::add);
            }
        }
        Overlap overlap = Overlap.of(applicant);
        List<Overlap.Retiring> retiring = overlap.retiring(
                applicant, shown, view.pools(), old -> planner.hold(old).map(place));
        retiring.forEach(old -> wanted.add(old.claim()));
        List<Ip> inherited = strangers.stream()
                .filter(address ->
                        shown.stream().noneMatch(claim -> claim.address().family() == address.family()))
                .toList();
        List<Refusal> all = slots.stream()
                .flatMap(slot -> Stream.ofNullable(slot.refusal()))
                .toList();
        Optional<DhcpWish> lease = planner.leasing().wishOf(planned);
        Optional<String> slipInName = planner.leasing().slipInName(lease);
        Finding finding = waiting && delay.isEmpty()
                ? null
                : AssignedMessage.of(
                        shown,
                        delay.or(() -> refusal).orElse(null),
                        all,
                        retiring.stream().map(overlap::describe).toList(),
                        Stream.concat(slips(applicant, request, ledger, view, shown), slipInName.stream())
                                .toList(),
                        request,
                        view.pools());
        List<Ip> leased = Stream.concat(shown.stream(), retiring.stream().map(Overlap.Retiring::claim))
                .map(Claim::address)
                .filter(address -> view.pools().leases().boundTo(address).isPresent())
                .toList();
        boolean complete = all.isEmpty() && !tooEarly && (lease.isEmpty() || slipInName.isEmpty());
        return new Plan(
                wanted,
                new Allocation(List.copyOf(shown), retiring, inherited, leased, lease.orElse(null), finding, complete));
    }

    private static Stream<String> slips(
            Applicant applicant, AddressRequest request, Ledger ledger, ClusterView view, List<Claim> shown) {
        Stream<String> external = ledger.usesBy(applicant.facts().key()).stream()
                .filter(use -> use.field() == Use.Field.externalIPs
                        && view.pools().covering(use.address()).isPresent())
                .filter(use -> shown.stream().noneMatch(claim -> claim.address().equals(use.address()))
                        && !request.addresses().contains(use.address()))
                .limit(1)
                .map(use ->
                        "%s in spec.externalIPs is not announced for it. To ask for that address, use the annotation %s."
                                .formatted(use.address(), Names.ADDRESSES));
        return Stream.concat(
                AnnotationMistakes.in(
                        applicant.annotations(),
                        applicant.facts().labels(),
                        !request.addresses().isEmpty() || request.wantsALease())
                        .stream(),
                external);
    }

    /** Each family is planned knowing the pool of the one before it. */
    private static List<Slot> plan(Applicant applicant, SlotPlanner planner) {
        List<Slot> slots = new ArrayList<>();
        for (Family family : applicant.families()) {
            String siblingPool = slots.stream()
                    .flatMap(Slot::claims)
                    .map(claim -> claim.spec().pool())
                    .reduce((a, b) -> b)
                    .orElse(null);
            slots.add(planner.plan(family, siblingPool));
        }
        return slots;
    }

    /** Under PreferDualStack a family may be missing, unless the Service asked for an address in it or its lease has failed. */
    private static Optional<Refusal> refusal(Applicant applicant, AddressRequest request, List<Slot> slots) {
        return slots.stream()
                .filter(slot -> applicant.needsEveryFamily()
                        || request.fault() != null
                        || slot.held() != null
                        || slot.hasLeaseFault()
                        || request.addressOf(slot.family()).isPresent()
                        || slots.stream().allMatch(each -> each.refusal() != null))
                .flatMap(slot -> Stream.ofNullable(slot.refusal()))
                .findFirst();
    }

    private static Slot placed(Slot slot, UnaryOperator<Claim> place) {
        return new Slot(
                slot.family(),
                slot.held() == null ? null : place.apply(slot.held()),
                slot.next() == null ? null : place.apply(slot.next()),
                slot.refusal());
    }

    /** A grant is meant to last, so it waits for facts that are about to arrive and would change it. */
    private static boolean isTooEarly(Applicant applicant, ClusterView view, List<Ip> strangers) {
        return (!strangers.isEmpty() && !view.poolsSettled())
                || (!view.namespaceLabels().containsKey(applicant.namespace())
                        && view.pools().usable().anyMatch(Pool::selectsNamespacesByLabel));
    }
}
