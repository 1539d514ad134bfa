package io.fairlead.operator.allocation;

import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.ClaimWriter;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Notice;
import io.fairlead.operator.dhcp.facts.DhcpWords;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.NodeList;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Applicant;
import io.fairlead.operator.request.Sharing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
    private final ClaimWriter claims;
    private final Conflicts conflicts;
    /** Services with one sharing key take turns, so that two which arrive together end up on one address. */
    private final Set<String> keysInTurn = Collections.synchronizedSet(new HashSet<>());

    public Allocator(ClaimWriter claims, Conflicts conflicts) {
        this.ledger = claims.ledger();
        this.claims = claims;
        this.conflicts = conflicts;
    }

    /**
     * The caller must write the result to the same version of the Service, or not at all. It is empty while another
     * Service with the same sharing key has its turn.
     */
    public Optional<Allocation> ensure(Applicant applicant, ClusterView view) {
        String sharingKey = AddressRequest.of(applicant).sharingKey();
        if (sharingKey != null && !keysInTurn.add(sharingKey)) {
            return Optional.empty();
        }
        try {
            ledger.claimsOf(applicant.facts().key()).forEach(claim -> releaseDeparted(claim, applicant.facts()));
            for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
                Optional<Allocation> allocation = attempt(applicant, view);
                if (allocation.isPresent()) {
                    return allocation;
                }
            }
        } finally {
            keysInTurn.remove(sharingKey);
        }
        throw new IllegalStateException("another writer keeps changing the claims; is a second operator running?");
    }

    /**
     * A plan, with what the ledger held when it was made.
     *
     * @param changed the claims to write, which have been set aside
     * @param inTheWay the reservations of their addresses
     * @param losing the claims on whose word the Service loses an address
     */
    private record Draft(Plan plan, List<Claim> changed, List<Claim> inTheWay, Map<Ip, Optional<Claim>> losing) {}

    /**
     * Plans while the watches go on filling the ledger. Only if they changed one of the Service's own addresses meanwhile
     * is the plan made again, with the watches waiting. Workers take turns, so that each sees what the last set aside.
     */
    private synchronized Draft draft(Applicant applicant, ClusterView view) {
        ledger.beginReading();
        Plan hopeful = Plan.of(applicant, ledger, view, conflicts);
        synchronized (ledger) {
            Stream<Ip> own = Stream.concat(
                    applicant.facts().addresses().stream(),
                    Stream.concat(
                                    hopeful.wanted().stream(),
                                    ledger.claimsOf(applicant.facts().key()).stream())
                            .map(Claim::address));
            Plan plan =
                    own.anyMatch(ledger.endReading()::contains) ? Plan.of(applicant, ledger, view, conflicts) : hopeful;
            List<Claim> changed = plan.wanted().stream()
                    .filter(claim -> claim.version() == Claim.UNSTORED
                            || !ledger.claim(claim.address()).equals(Optional.of(claim)))
                    .toList();
            changed.forEach(ledger::setAside);
            NodeList onNodes = plan.allocation().onNodes();
            ledger.setPortsAside(
                    applicant.facts().key(), applicant.facts().uid(), onNodes == null ? null : onNodes.asGrant());
            return new Draft(
                    plan,
                    changed,
                    changed.stream()
                            .flatMap(claim -> ledger.reservation(claim.address()).stream())
                            .toList(),
                    applicant.facts().addresses().stream()
                            .filter(address -> !plan.allocation().addresses().contains(address))
                            .collect(Collectors.toMap(address -> address, ledger::claim)));
        }
    }

    private Optional<Allocation> attempt(Applicant applicant, ClusterView view) {
        Draft draft = draft(applicant, view);
        try {
            for (var lost : draft.losing.entrySet()) {
                if (!claims.refresh(lost.getKey()).equals(lost.getValue())) {
                    return Optional.empty();
                }
            }
            if (!draft.inTheWay.stream().allMatch(claims::cancel)
                    || !draft.changed.stream().allMatch(claims::write)) {
                return Optional.empty();
            }
        } finally {
            draft.changed.forEach(ledger::putBack);
        }
        return Optional.of(releaseSurplus(applicant.facts(), draft.plan));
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
                allocation = allocation.saying(finding.withMessage(message));
            }
        }
        return allocation;
    }

    /** What a Service and those that it shares with should hear of this allocation. */
    public List<Notice> news(Applicant applicant, Allocation allocation, Pools pools) {
        ServiceFacts service = applicant.facts();
        List<Notice> news = new ArrayList<>(Sharing.news(service, allocation.claims(), allocation.addresses(), ledger));
        for (Claim claim : allocation.current()) {
            pools.leases()
                    .boundTo(claim.address())
                    .filter(_ -> !service.addresses().contains(claim.address()))
                    .flatMap(lease -> claim.member(service.uid()).flatMap(own -> DhcpWords.forcedChange(lease, own)))
                    .ifPresent(news::add);
        }
        return news;
    }

    /** Takes Services that are gone, or no longer served, off the claim. */
    public void releaseDeparted(Ip address) {
        ledger.claim(address).ifPresent(claim -> releaseDeparted(claim, null));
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
        Optional<ServiceFacts> service = claims.store()
                .readService(member.namespace(), member.name())
                .filter(live -> live.uid().equals(member.uid()));
        boolean stays = service.filter(
                        live -> (live.served() && live.addresses().contains(claim.address()))
                                || live.version().equals(member.grantedAt())
                                || !unwanted.test(live))
                .isPresent();
        if (stays) {
            return;
        }
        List<ClaimMember> others = claim.othersThan(member.uid());
        if (!others.isEmpty()) {
            claims.write(claim.with(claim.spec().withServices(others)));
        } else if (claim.version() == Claim.UNSTORED) {
            if (claims.refresh(claim.address()).equals(Optional.of(claim))) {
                ledger.forget(claim.address(), version);
            }
        } else if (service.filter(ServiceFacts::served).isEmpty()
                && claim.blockedBy().isEmpty()) {
            claims.write(claim.asReservation());
        } else if (claims.store().delete(claim)) {
            ledger.forget(claim.address(), claim.version());
        } else {
            claims.refresh(claim.address());
        }
    }
}
