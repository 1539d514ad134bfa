package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.CheckWait.Wait;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.placement.DesiredClaim;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Applicant;
import io.fairlead.operator.request.Overlap;
import io.fairlead.operator.request.Refusal;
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
        Inquiry inquiry = Inquiry.of(applicant, ledger, view.pools(), view.topology());
        NodeMove move = new NodeMove(inquiry);
        return move.staying().map(allocation -> new Plan(List.of(), allocation)).orElseGet(() -> {
            SlotPlanner planner = new SlotPlanner(inquiry, view, conflicts);
            return move.orMeanwhile(of(inquiry, view, planner, move.checked(plan(applicant, planner))));
        });
    }

    private static Plan of(Inquiry inquiry, ClusterView view, SlotPlanner planner, List<Slot> planned) {
        Applicant applicant = inquiry.applicant();
        AddressRequest request = inquiry.request();
        Ledger ledger = inquiry.ledger();
        NodeList onNodes = planned.getFirst().onNodes();
        if (onNodes != null && !isTooEarly(applicant, view, List.of())) {
            return new Plan(List.of(), Allocation.onNodes(inquiry, onNodes));
        }
        List<Ip> strangers = applicant.facts().addresses().stream()
                .filter(address ->
                        planner.isStrangers(address) && applicant.families().contains(address.family()))
                .toList();
        boolean tooEarly = (onNodes != null || planned.stream().anyMatch(Slot::isGaining))
                && isTooEarly(applicant, view, strangers);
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
        List<Slot> settled = slots.stream()
                .map(slot -> slot.isGaining() && !waiting ? granted(slot, applicant.facts(), check) : slot)
                .toList();
        List<Claim> shown =
                settled.stream().flatMap(slot -> Stream.ofNullable(slot.held())).toList();
        List<Overlap.Retiring> retiring = Overlap.of(applicant)
                .retiring(
                        applicant,
                        shown,
                        old -> planner.hold(old).map(place),
                        old -> AddressSource.of(inquiry, old).isFading(old));
        Stream<Claim> wanted = Stream.concat(
                settled.stream().flatMap(Slot::claims), retiring.stream().map(Overlap.Retiring::claim));
        Allocation.Joined joined =
                new Allocation.Joined(delay.or(() -> refusal).orElse(null), waiting && delay.isEmpty(), tooEarly);
        return new Plan(wanted.toList(), Allocation.of(inquiry, planned, shown, retiring, strangers, joined));
    }

    /** Returns the slot with its next claim in place of the one that it held, granted at this version of the Service (rule 1). */
    private static Slot granted(Slot slot, ServiceFacts service, CheckWait check) {
        Claim next = requireNonNull(slot.next());
        ClaimMember member = next.member(service.uid()).orElseThrow();
        Claim granted = next.withMember(member.grantedAt(service.version()))
                .withProvisional(next.provisional() || check.leavesProvisional(next));
        return new Slot(slot.family(), granted, null, null);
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

    /** Under PreferDualStack a family may be missing, unless the Service asked for an address in it or its source has failed. */
    private static Optional<Refusal> refusal(Applicant applicant, AddressRequest request, List<Slot> slots) {
        return slots.stream()
                .filter(slot -> applicant.needsEveryFamily()
                        || request.fault() != null
                        || slot.held() != null
                        || slot.waitsInVain()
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
