package io.fairlead.operator.allocation;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.AddressSource.Holds;
import io.fairlead.operator.pools.AddressSource.Lapsed;
import io.fairlead.operator.pools.AddressSource.Outdated;
import io.fairlead.operator.pools.AddressSource.Tenure;
import io.fairlead.operator.pools.Answer;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Applicant;
import io.fairlead.operator.request.Refusal;
import io.fairlead.operator.request.Sharing;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, for one Service and one family, whether its address stays and which one comes next. */
final class SlotPlanner {
    private final Inquiry inquiry;
    private final Applicant applicant;
    private final AddressRequest request;
    private final ClaimMember member;
    private final Ledger ledger;
    private final ClusterView view;
    private final Conflicts conflicts;

    SlotPlanner(Inquiry inquiry, ClusterView view, Conflicts conflicts) {
        this.inquiry = inquiry;
        this.view = view;
        this.conflicts = conflicts;
        applicant = inquiry.applicant();
        request = inquiry.request();
        member = inquiry.member();
        ledger = inquiry.ledger();
    }

    Slot plan(Family family, @Nullable String siblingPool) {
        List<Ip> inStatus = applicant.facts().addresses().stream()
                .filter(address -> address.family() == family)
                .toList();
        List<Claim> holdable =
                inStatus.stream().flatMap(address -> hold(address).stream()).toList();
        // During an overlap there are several, and a user who goes back to the old request gets the old address.
        Claim held = holdable.stream()
                .filter(claim -> request.fault() == null && satisfies(claim))
                .findFirst()
                .orElse(holdable.isEmpty() ? null : holdable.getFirst());
        if (request.fault() != null) {
            return new Slot(family, held, null, request.fault());
        }
        Optional<Refusal> contradiction = Optional.ofNullable(held).flatMap(this::pinnedOutsideItsPool);
        if (contradiction.isPresent()) {
            return new Slot(family, held, null, contradiction.get());
        }
        Tenure tenure = held != null && isFromTheRightPool(held) ? tenureOf(held.address()) : null;
        if (held != null && tenure instanceof Holds(Refusal doubt)) {
            Optional<NonHost> nonHost = ledger.certainNonHost(held.address());
            if (nonHost.isEmpty()) {
                return held.provisional() && isTaken(held)
                        ? exchange(family, held)
                        : new Slot(family, held, null, doubt);
            }
            // Only an address that was given on trial is taken back unasked.
            if (!held.provisional()) {
                return new Slot(family, held, null, Refusal.unusable(nonHost.get()));
            }
        }
        Optional<Ip> metalLbs = inStatus.stream().filter(this::isStrangers).findFirst();
        if (held == null
                && metalLbs.isPresent()
                && AddressRequest.servedByMetalLb(applicant)
                && request.addressOf(family).isEmpty()) {
            return new Slot(family, null, null, NoAddress.leftByMetalLb(metalLbs.get()));
        }
        Optional<Claim> underWay = underWay(family);
        if (underWay.isPresent()) {
            return passOverIfTaken(family, held, underWay.get());
        }
        Answer answer = tenure instanceof Outdated(var successor) && successor.isPresent()
                ? successor.get()
                : search(family).find(siblingPool);
        return switch (answer) {
            case Answer.Found found -> new Slot(family, held, join(found), null);
            case Answer.Pending(Pool pool, Refusal meanwhile) -> new Slot(family, held, null, meanwhile, pool, null);
            case Answer.OnNodes(Pool _, NodeList list) -> new Slot(family, held, null, null, null, list);
            case Answer.Refused(Refusal refusal) -> new Slot(family, held, null, refusal);
        };
    }

    private Search search(Family family) {
        return new Search(inquiry, family, view.namespaceLabels().getOrDefault(applicant.namespace(), Map.of()));
    }

    private Tenure tenureOf(Ip address) {
        return AddressSource.of(inquiry, address).stillHolds(inquiry, address);
    }

    /** Whether an address in the status is another load balancer's, and could be adopted if a pool covered it. */
    boolean isStrangers(Ip address) {
        return ledger.claim(address).isEmpty()
                && ledger.nodeAt(address).isEmpty()
                && !applicant.assignedEarlier().contains(address)
                && view.pools().covering(address).isEmpty();
    }

    /** The claim that backs an address in the status: kept, restored or adopted. */
    Optional<Claim> hold(Ip address) {
        if (tenureOf(address) instanceof Lapsed) {
            return Optional.empty();
        }
        Optional<Claim> existing = ledger.claim(address);
        Optional<ClaimMember> recorded = existing.flatMap(claim -> claim.member(member.uid()));
        if (recorded.isPresent() && request.fault() != null && request.fault().reason() == Reason.InvalidAnnotation) {
            return existing;
        }
        Optional<Pool> pool = view.pools().covering(address);
        boolean adoptable = pool.isPresent() && ledger.nodeAt(address).isEmpty();
        if (recorded.isEmpty() && !adoptable && !applicant.assignedEarlier().contains(address)) {
            return Optional.empty();
        }
        Claim claim = existing.orElseGet(() -> blank(address, pool.orElse(null)));
        if (!Sharing.isFirstOwner(claim, member)
                && Sharing.obstacle(claim, member).isPresent()) {
            return Optional.empty();
        }
        // A request for another pool stays unrecorded, and so unsatisfied, until the Service has moved there.
        boolean moving = request.pool() != null && !pool.map(Pool::name).equals(Optional.of(request.pool()));
        String requestedPool = moving && recorded.isPresent() ? recorded.get().requestedPool() : request.pool();
        return Optional.of(recording(claim, requestedPool));
    }

    /** Returns the claim with the Service as it is now, and with the version at which it was granted. */
    private Claim recording(Claim claim, @Nullable String requestedPool) {
        String grantedAt = claim.member(member.uid()).orElse(member).grantedAt();
        return claim.withMember(applicant.asMember(requestedPool, request.sharingKey(), grantedAt));
    }

    /** A pool that has been deleted contradicts nothing, as long as the Service asks for no other. */
    private Optional<Refusal> pinnedOutsideItsPool(Claim held) {
        String actual = view.pools()
                .covering(held.address())
                .map(Pool::name)
                .orElse(held.member(member.uid()).orElseThrow().requestedPool());
        return Optional.ofNullable(request.pool())
                .filter(named -> request.addresses().contains(held.address()) && !named.equals(actual))
                .map(named -> NoAddress.pinnedOutside(held.address(), named));
    }

    private boolean satisfies(Claim claim) {
        return isFromTheRightPool(claim) && tenureOf(claim.address()) instanceof Holds;
    }

    /** Whether the claim was made for the pool that the Service now asks for. For an address that it names, any will do. */
    private boolean isFromTheRightPool(Claim claim) {
        return request.addresses().contains(claim.address())
                || Objects.equals(claim.member(member.uid()).orElseThrow().requestedPool(), request.pool());
    }

    /** An address that was granted but has not reached the status yet. */
    private Optional<Claim> underWay(Family family) {
        return ledger.claimsOf(member.key()).stream()
                .filter(claim -> claim.address().family() == family
                        && claim.member(member.uid()).isPresent())
                .filter(claim -> !applicant.facts().addresses().contains(claim.address()))
                .filter(claim ->
                        satisfies(claim) && Sharing.obstacle(claim, member).isEmpty())
                .filter(claim -> view.pools().covering(claim.address()).isPresent()
                        && ledger.certainNonHost(claim.address()).isEmpty())
                .min(Comparator.comparing((Claim claim) -> claim.blockedBy().isPresent())
                        .thenComparing(Claim::version, Comparator.reverseOrder()))
                .map(claim -> recording(claim, request.pool()));
    }

    /** Whether another machine has the address, and the Service is to get another: it did not name this one, or its source sees to that. */
    private boolean isTaken(Claim claim) {
        return claim.blockedBy().isPresent()
                && claim.spec().conflictCheck()
                && (request.addressOf(claim.address().family()).isEmpty()
                        || whileReplacing(claim).isPresent());
    }

    private Optional<Refusal> whileReplacing(Claim blocked) {
        return AddressSource.of(inquiry, blocked.address())
                .whileReplacing(blocked.address(), blocked.blockedBy().orElseThrow());
    }

    /** The Service shows the address until the next has been checked. No node has ever announced it. */
    private Slot exchange(Family family, Claim held) {
        Slot slot = passOverIfTaken(family, held, underWay(family).orElse(held));
        return held.equals(slot.next()) ? slot.withoutNext() : slot;
    }

    private Slot passOverIfTaken(Family family, @Nullable Claim held, Claim claim) {
        if (!isTaken(claim)) {
            return new Slot(family, held, claim, null);
        }
        // A refusal keeps the blocked claim: its speaker goes on checking, and reports when the address is free.
        Optional<Refusal> replacing = whileReplacing(claim);
        if (replacing.isPresent()) {
            return new Slot(family, held, claim, replacing.get());
        }
        String mac = claim.blockedBy().orElseThrow();
        String pool = claim.spec().pool();
        int tries = conflicts.record(member.uid(), claim.address(), mac);
        if (conflicts.answersForEverything(mac)) {
            return new Slot(family, held, claim, NoAddress.allAnsweredBy(mac, pool));
        }
        return search(family)
                .findElsewhere(tries, conflicts)
                .map(found -> new Slot(family, held, join(found), null))
                .orElseGet(() -> new Slot(family, held, claim, NoAddress.noneBut(claim.address(), mac, pool)));
    }

    private Claim join(Answer.Found found) {
        return ledger.claim(found.address())
                .orElseGet(() -> blank(found.address(), found.pool()))
                .withMember(member);
    }

    private static Claim blank(Ip address, @Nullable Pool pool) {
        Claim blank = Claim.blank(address, "");
        return pool == null ? blank : blank.with(pool.govern(blank.spec()));
    }
}
