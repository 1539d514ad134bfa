package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.placement.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Grants and releases addresses. It stays right with stale caches, a crash between any two writes, and a second
 * operator at work, because of three rules:
 *
 * <ol>
 *   <li>A Service's status gains an address only at the version that the claim records as {@code grantedAt}.
 *   <li>A Service leaves a claim only once the API server shows it past that version and without the address.
 *   <li>A Service loses an address only on the word of a claim that was just read from the API server.
 * </ol>
 */
public final class Allocator {
    private static final int MAX_ATTEMPTS = 20;

    private final Ledger ledger;
    private final ClaimStore store;
    private final Conflicts conflicts;
    /** Services with a sharing key take turns, so that two which arrive together end up on one address. */
    private final Object sharingTurn = new Object();

    public Allocator(Ledger ledger, ClaimStore store, Conflicts conflicts) {
        this.ledger = ledger;
        this.store = store;
        this.conflicts = conflicts;
    }

    /** The caller must write the result to the same version of the Service, or not at all. */
    public Allocation ensure(Request request, Surroundings surroundings) {
        ledger.claimsOf(request.facts().key()).forEach(claim -> releaseDeparted(claim, request.facts()));
        synchronized (Wish.of(request).sharingKey() == null ? new Object() : sharingTurn) {
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                Optional<Allocation> allocation = attempt(request, surroundings);
                if (allocation.isPresent()) {
                    return allocation.get();
                }
            }
        }
        throw new IllegalStateException("another writer keeps changing the claims; is a second operator running?");
    }

    private Optional<Allocation> attempt(Request request, Surroundings surroundings) {
        Plan plan;
        List<Claim> changed;
        Map<Ip, Optional<Claim>> losing = new HashMap<>();
        synchronized (ledger) {
            plan = Plan.of(request, ledger, surroundings, conflicts);
            changed = plan.wanted().stream()
                    .filter(claim -> claim.version() == Claim.UNSTORED
                            || !ledger.claim(claim.address()).equals(Optional.of(claim)))
                    .toList();
            changed.forEach(ledger::reserve);
            request.facts().addresses().stream()
                    .filter(address -> !plan.allocation().addresses().contains(address))
                    .forEach(address -> losing.put(address, ledger.claim(address)));
        }
        try {
            for (var lost : losing.entrySet()) {
                if (!refresh(lost.getKey()).equals(lost.getValue())) {
                    return Optional.empty();
                }
            }
            if (!changed.stream().allMatch(this::write)) {
                return Optional.empty();
            }
        } finally {
            changed.forEach(ledger::unreserve);
        }
        return Optional.of(releaseSurplus(request.facts(), plan));
    }

    private Allocation releaseSurplus(ServiceFacts service, Plan plan) {
        Allocation allocation = plan.allocation();
        for (Claim claim : ledger.claimsOf(service.key())) {
            ClaimMember member = claim.member(service.uid()).orElse(null);
            if (member == null
                    || service.addresses().contains(claim.address())
                    || plan.wanted().stream()
                            .anyMatch(wanted -> wanted.address().equals(claim.address()))) {
                continue;
            }
            Finding finding = allocation.assigned();
            if (!member.grantedAt().equals(service.version())) {
                release(claim, member, live -> live.version().equals(service.version()));
            } else if (finding != null && allocation.addresses().equals(service.addresses())) {
                // Nothing else may change the Service, and rule 2 needs it to move past this version.
                String message = "%s Giving back %s, granted at version %s."
                        .formatted(finding.message(), claim.address(), service.version());
                allocation = new Allocation(
                        allocation.claims(),
                        allocation.inherited(),
                        new Finding(finding.type(), finding.holds(), finding.reason(), message, finding.warning()),
                        false);
            }
        }
        return allocation;
    }

    /** Releases Services that are gone or no longer served, then follows the pool and the nodes. */
    public void tend(Ip address, Pools pools, Topology topology) {
        ledger.claim(address).ifPresent(claim -> releaseDeparted(claim, null));
        Claim claim = ledger.claim(address).orElse(null);
        if (claim == null
                || claim.version() == Claim.UNSTORED
                || claim.spec().services().stream()
                        .anyMatch(member -> ledger.service(member.key()).isEmpty())) {
            return;
        }
        Claim governed = Governance.apply(claim, ledger, pools, topology, null);
        if (!governed.equals(claim)) {
            write(governed);
        }
    }

    /** For a Service that was deleted or is no longer a LoadBalancer. */
    public void releaseAll(String service) {
        for (Claim claim : ledger.claimsOf(service)) {
            claim.spec().services().stream()
                    .filter(member -> member.key().equals(service))
                    .forEach(member -> release(claim, member, live -> !live.served()));
        }
    }

    private void releaseDeparted(Claim claim, @Nullable ServiceFacts fresher) {
        for (ClaimMember member : claim.spec().services()) {
            Optional<ServiceFacts> known = fresher != null && fresher.key().equals(member.key())
                    ? Optional.of(fresher)
                    : ledger.service(member.key());
            if (known.filter(service -> service.served() && service.uid().equals(member.uid()))
                    .isEmpty()) {
                release(claim, member, live -> !live.served());
            }
        }
    }

    /** Rule 2. The claim was read before the Service, so a grant made in between fails the write. */
    private void release(Claim claim, ClaimMember member, Predicate<ServiceFacts> unwanted) {
        long version = ledger.versionOf(claim.address());
        boolean stays = store.readService(member.namespace(), member.name())
                .filter(live -> live.uid().equals(member.uid()))
                .filter(live -> live.addresses().contains(claim.address())
                        || live.version().equals(member.grantedAt())
                        || !unwanted.test(live))
                .isPresent();
        if (stays) {
            return;
        }
        List<ClaimMember> others = claim.othersThan(member.uid());
        if (!others.isEmpty()) {
            write(claim.with(claim.spec().withServices(others)));
        } else if (claim.version() == Claim.UNSTORED) {
            if (refresh(claim.address()).equals(Optional.of(claim))) {
                ledger.forget(claim.address(), version);
            }
        } else if (store.delete(claim)) {
            ledger.forget(claim.address(), claim.version());
        } else {
            refresh(claim.address());
        }
    }

    private boolean write(Claim claim) {
        Optional<Claim> written = store.write(claim);
        written.ifPresentOrElse(ledger::observe, () -> refresh(claim.address()));
        return written.isPresent();
    }

    private Optional<Claim> refresh(Ip address) {
        long known = ledger.versionOf(address);
        store.read(address).ifPresentOrElse(ledger::observe, () -> ledger.observeDeleted(address, known));
        return ledger.claim(address);
    }
}
