package io.fairlead.operator.allocation;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.claim.MoveHistory;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.DhcpWords;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides, for one Service and one family, whether its address stays and which one comes next. */
final class SlotPlanner {
    private final Applicant applicant;
    private final AddressRequest request;
    private final Ledger ledger;
    private final ClusterView view;
    private final Conflicts conflicts;
    private final ClaimMember member;
    private final Search search;

    SlotPlanner(Applicant applicant, AddressRequest request, Ledger ledger, ClusterView view, Conflicts conflicts) {
        this.applicant = applicant;
        this.request = request;
        this.ledger = ledger;
        this.view = view;
        this.conflicts = conflicts;
        this.member = memberFor(request.pool(), applicant.facts().version());
        this.search = new Search(applicant, request, member, ledger, view);
    }

    private ClaimMember memberFor(@Nullable String pool, String grantedAt) {
        return new ClaimMember(
                applicant.namespace(),
                applicant.name(),
                applicant.facts().uid(),
                grantedAt,
                pool,
                request.sharingKey(),
                applicant.ports(),
                applicant.localTo());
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
        if (held != null && satisfies(held)) {
            Optional<NonHost> nonHost = nonHost(held);
            if (nonHost.isEmpty()) {
                return held.provisional() && isTaken(held)
                        ? exchange(family, held)
                        : new Slot(
                                family,
                                held,
                                null,
                                DhcpWords.doubt(held.address(), view.pools().leases())
                                        .orElse(null));
            }
            // Only an address that was given on trial is taken back unasked.
            if (!held.provisional()) {
                return new Slot(family, held, null, Search.unusable(nonHost.get()));
            }
        }
        Optional<Ip> metalLbs = inStatus.stream().filter(this::isStrangers).findFirst();
        if (held == null
                && metalLbs.isPresent()
                && AddressRequest.servedByMetalLb(applicant)
                && request.addressOf(family).isEmpty()) {
            return new Slot(
                    family,
                    null,
                    null,
                    new Refusal(
                            Reason.AddressOutsidePools,
                            "MetalLB gave this Service %s, which is in no valid IPAddressPool. Add it to one to keep it, or remove the annotation ip-allocated-from-pool to get a new address."
                                    .formatted(metalLbs.get())));
        }
        return underWay(family)
                .map(claim -> passOverIfTaken(family, held, claim))
                .orElseGet(() -> switch (successorOf(held).orElseGet(() -> search.find(family, siblingPool))) {
                    case Search.Pending(Pool pool, Refusal meanwhile) ->
                        new Slot(family, held, null, meanwhile, pool.name());
                    case Search.Found found -> new Slot(family, held, join(found.address(), found.pool()), null);
                    case Search.NotFound(Refusal refusal) -> new Slot(family, held, null, refusal);
                });
    }

    private Optional<NonHost> nonHost(Claim claim) {
        return ledger.nonHost(claim.address()).filter(NonHost::certain);
    }

    DhcpLeasing leasing() {
        return search.leasing();
    }

    /** Where nothing has changed but the LAN's prefix, the Service keeps its suffix. */
    private Optional<Search.Result> successorOf(@Nullable Claim held) {
        return Optional.ofNullable(held)
                .filter(claim -> request.addressOf(Family.IPv6).isEmpty() && isInTheRequestedPool(claim))
                .flatMap(claim -> outdatedIn(claim).flatMap(pool -> search.withSameSuffix(claim.address(), pool)));
    }

    /** The claim's pool, if that has moved on to another prefix. */
    private Optional<Pool> outdatedIn(Claim claim) {
        return view.pools()
                .named(claim.spec().pool())
                .filter(pool -> pool.fault() == null
                        && pool.lan().currentFormOf(claim.address()).isPresent())
                .filter(_ -> view.pools().withInRange(claim.address()).isEmpty());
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
        if (leasing().hasLapsed(address)) {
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
        String grantedAt = recorded.map(ClaimMember::grantedAt).orElse(member.grantedAt());
        return Optional.of(claim.withMember(memberFor(requestedPool, grantedAt)));
    }

    /** A pool that has been deleted contradicts nothing, as long as the Service asks for no other. */
    private Optional<Refusal> pinnedOutsideItsPool(Claim held) {
        String actual = view.pools()
                .covering(held.address())
                .map(Pool::name)
                .orElse(held.member(member.uid()).orElseThrow().requestedPool());
        return Optional.ofNullable(request.pool())
                .filter(named -> request.addresses().contains(held.address()) && !named.equals(actual))
                .map(named -> Search.pinnedOutside(held.address(), named));
    }

    private boolean satisfies(Claim claim) {
        return request.addressOf(claim.address().family())
                .map(asked -> asked.equals(claim.address())
                        || (isInTheRequestedPool(claim) && leasing().answersTheWish(claim.address())))
                .orElseGet(
                        () -> isInTheRequestedPool(claim) && outdatedIn(claim).isEmpty());
    }

    private boolean isInTheRequestedPool(Claim claim) {
        return Objects.equals(claim.member(member.uid()).orElseThrow().requestedPool(), request.pool());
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
                        && nonHost(claim).isEmpty())
                .min(Comparator.comparing((Claim claim) -> claim.blockedBy().isPresent())
                        .thenComparing(Claim::version, Comparator.reverseOrder()))
                .map(claim -> claim.withMember(memberFor(
                        request.pool(), claim.member(member.uid()).orElseThrow().grantedAt())));
    }

    /** Whether another machine had an address that the Service did not ask for by name. */
    private boolean isTaken(Claim claim) {
        return claim.blockedBy().isPresent()
                && claim.spec().conflictCheck()
                && (request.addressOf(claim.address().family()).isEmpty()
                        || view.pools().leases().boundTo(claim.address()).isPresent());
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
        String mac = claim.blockedBy().orElseThrow();
        if (view.pools().leases().boundTo(claim.address()).isPresent()) {
            // The blocked claim stays until the lease has declined the address.
            return new Slot(
                    family,
                    held,
                    claim,
                    new Refusal(
                            Reason.AddressConflict,
                            "The DHCP server gave %s, but another machine (%s) answers for it. Another address is being asked for."
                                    .formatted(claim.address(), mac)));
        }
        int tries = conflicts.record(member.uid(), claim.address(), mac);
        // The blocked claim is kept in both refusals: its speaker goes on checking, and reports when it is free.
        if (conflicts.answersForEverything(mac)) {
            return new Slot(
                    family,
                    held,
                    claim,
                    new Refusal(
                            Reason.AddressConflict,
                            "%s answers for every address that was tried, as a router doing proxy ARP would. Turn that off, or set conflictCheck to false on pool %s."
                                    .formatted(mac, claim.spec().pool())));
        }
        return search.findElsewhere(family, tries, conflicts)
                .map(found -> new Slot(family, held, join(found.address(), found.pool()), null))
                .orElseGet(() -> new Slot(
                        family,
                        held,
                        claim,
                        new Refusal(
                                Reason.AddressConflict,
                                "Another machine (%s) answers for %s, and no other address is free. Move that machine, or add a range to pool %s."
                                        .formatted(
                                                mac,
                                                claim.address(),
                                                claim.spec().pool()))));
    }

    private Claim join(Ip address, Pool pool) {
        return ledger.claim(address).orElseGet(() -> blank(address, pool)).withMember(member);
    }

    private static Claim blank(Ip address, @Nullable Pool pool) {
        ClaimSpec spec = new ClaimSpec(address.toString(), "", List.of(), true, true, Placement.NOWHERE);
        return new Claim(
                address, Claim.UNSTORED, pool == null ? spec : pool.govern(spec), null, false, false, MoveHistory.NONE);
    }
}
