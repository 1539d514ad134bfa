package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What one Service is to have, across its families.
 *
 * @param wanted every claim that is to list the Service, as it should be stored
 */
record Plan(List<Claim> wanted, Allocation allocation) {
    static Plan of(Request request, Ledger ledger, Surroundings surroundings, Conflicts conflicts) {
        Wish wish = Wish.of(request);
        SlotPlanner planner = new SlotPlanner(request, wish, ledger, surroundings, conflicts);
        List<Slot> planned = plan(request, planner);
        List<Ip> strangers = request.facts().addresses().stream()
                .filter(address ->
                        planner.isStrangers(address) && request.families().contains(address.family()))
                .toList();
        boolean tooEarly = planned.stream().anyMatch(Slot::isGaining) && isTooEarly(surroundings, strangers);
        Optional<Refusal> refusal = refusal(request, wish, planned);
        boolean gainsNothing = tooEarly || (refusal.isPresent() && request.needsEveryFamily());
        UnaryOperator<Claim> place = claim -> claim.version() == Claim.UNSTORED
                ? Governance.apply(claim, ledger, surroundings.pools(), surroundings.topology(), request.facts())
                : claim;
        List<Slot> slots = planned.stream()
                .map(slot -> gainsNothing && slot.isGaining() ? slot.withoutNext() : slot)
                .map(slot -> placed(slot, place))
                .toList();
        List<Claim> unchecked = slots.stream()
                .filter(Slot::isGaining)
                .map(slot -> requireNonNull(slot.next()))
                .filter(Claim::isUnchecked)
                .toList();
        ConflictCheck check = new ConflictCheck(request, wish, ledger, surroundings);
        Optional<Refusal> delay =
                unchecked.stream().flatMap(claim -> check.delay(claim).stream()).findFirst();
        boolean waiting = tooEarly || delay.isPresent() || unchecked.stream().anyMatch(check::isUnderWay);

        List<Claim> wanted = new ArrayList<>();
        List<Claim> shown = new ArrayList<>();
        for (Slot slot : slots) {
            if (slot.isGaining() && !waiting) {
                Claim next = requireNonNull(slot.next());
                ClaimMember member = next.member(request.facts().uid()).orElseThrow();
                Claim granted = next.withMember(member.grantedAt(request.facts().version()))
                        .withProvisional(next.provisional() || check.leavesProvisional(next));
                wanted.add(granted);
                shown.add(granted);
            } else {
                slot.claims().forEach(wanted::add);
                Stream.ofNullable(slot.held()).forEach(shown::add);
            }
        }
        List<Ip> inherited = strangers.stream()
                .filter(address ->
                        shown.stream().noneMatch(claim -> claim.address().family() == address.family()))
                .toList();
        List<Refusal> all = slots.stream()
                .flatMap(slot -> Stream.ofNullable(slot.refusal()))
                .toList();
        Finding finding = waiting && delay.isEmpty()
                ? null
                : AssignedMessage.of(shown, delay.or(() -> refusal).orElse(null), all, surroundings.pools());
        return new Plan(wanted, new Allocation(List.copyOf(shown), inherited, finding, all.isEmpty() && !tooEarly));
    }

    /** Each family is planned knowing the pool of the one before it. */
    private static List<Slot> plan(Request request, SlotPlanner planner) {
        List<Slot> slots = new ArrayList<>();
        for (Family family : request.families()) {
            String partnerPool = slots.stream()
                    .flatMap(Slot::claims)
                    .map(claim -> claim.spec().pool())
                    .reduce((a, b) -> b)
                    .orElse(null);
            slots.add(planner.plan(family, partnerPool));
        }
        return slots;
    }

    /** Under PreferDualStack a family may be missing, unless the Service asked for an address in it. */
    private static Optional<Refusal> refusal(Request request, Wish wish, List<Slot> slots) {
        return slots.stream()
                .filter(slot -> request.needsEveryFamily()
                        || wish.fault() != null
                        || slot.held() != null
                        || wish.addressOf(slot.family()).isPresent()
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
    private static boolean isTooEarly(Surroundings surroundings, List<Ip> strangers) {
        return (!strangers.isEmpty() && !surroundings.poolsSettled())
                || (surroundings.namespaceLabels() == null
                        && surroundings.pools().usable().anyMatch(Pool::selectsNamespacesByLabel));
    }
}
