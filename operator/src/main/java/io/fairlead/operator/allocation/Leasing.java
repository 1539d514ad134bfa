package io.fairlead.operator.allocation;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.cluster.ClusterView;
import io.fairlead.operator.cluster.LanLease;
import io.fairlead.operator.cluster.LeaseWish;
import io.fairlead.operator.cluster.Ledger;
import io.fairlead.operator.cluster.Pool;
import io.fairlead.operator.lease.LeaseWords;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Service's dealings with the pools that lease their addresses. */
record Leasing(Applicant applicant, AddressRequest request, ClaimMember member, Ledger ledger, ClusterView view) {
    private Optional<LanLease> own() {
        return view.pools().leases().ofService(member.key());
    }

    private Optional<LanLease> ownIn(Pool pool) {
        return own().filter(lease -> lease.owner().pool().equals(pool.name()));
    }

    /** A Service with the same sharing key has asked first, and its address may do for both. */
    private Optional<LanLease> worthWaitingFor(Pool pool) {
        return pool.lan().leases().stream()
                .filter(lease -> request.sharingKey() != null
                        && request.sharingKey().equals(lease.owner().sharingKey()))
                .filter(lease ->
                        pool.sharesAcrossNamespaces() || lease.owner().service().startsWith(member.namespace() + "/"))
                .filter(lease ->
                        !lease.spec().release() && Objects.equals(lease.spec().wish(), wish()))
                .filter(lease -> lease.bound()
                        .map(ledger::servicesShowing)
                        .orElse(List.of())
                        .isEmpty())
                .findFirst();
    }

    private @Nullable String wish() {
        return request.addressOf(Family.IPv4).map(Ip::toString).orElse(null);
    }

    boolean isPossibleIn(Pool pool) {
        return pool.leases()
                && (pool.leasesLeft() > 0
                        || ownIn(pool).isPresent()
                        || worthWaitingFor(pool).isPresent());
    }

    Search.Result from(Pool pool) {
        Optional<LanLease> own = ownIn(pool);
        Optional<LanLease> others = own.isPresent() ? Optional.empty() : worthWaitingFor(pool);
        if (others.isPresent()) {
            return new Search.NotFound(LeaseWords.whyNoAddress(others.get()));
        }
        Optional<Ip> address = own.flatMap(LanLease::bound).filter(this::answersTheWish);
        if (address.isEmpty()) {
            return new Search.Pending(
                    pool,
                    LeaseWords.whyNoAddress(
                            own.filter(lease -> lease.bound().isEmpty()).orElse(null)));
        }
        return ledger.claim(address.get())
                .flatMap(claim -> Sharing.obstacleToJoining(claim, member, pool))
                .<Search.Result>map(refusal -> new Search.Pending(pool, refusal))
                .orElse(new Search.Found(address.get(), pool));
    }

    /** Whether this is what a server gave when it was asked for what the Service now asks for. */
    boolean answersTheWish(Ip address) {
        return view.pools()
                .leases()
                .boundTo(address)
                .filter(lease -> wish() == null
                        || address.toString().equals(wish())
                        || Objects.equals(lease.spec().wish(), wish()))
                .isPresent();
    }

    /** An address is kept when its pool goes, but not when its lease does. */
    boolean hasLapsed(Ip address) {
        return applicant.leasedEarlier().contains(address)
                && view.pools().leases().boundTo(address).isEmpty()
                && view.pools().withInRange(address).isEmpty();
    }

    /** The lease that the Service waits for, or whose address it has or is about to get. */
    @Nullable
    LeaseWish wishOf(List<Slot> slots) {
        Optional<LanLease> own = own();
        Optional<LanLease> inUse = own.filter(lease -> slots.stream()
                .flatMap(Slot::claims)
                .anyMatch(claim -> claim.address().equals(lease.granted())));
        Optional<String> awaited = slots.stream()
                .flatMap(slot -> Stream.ofNullable(slot.awaitedPool()))
                .findFirst();
        // A request that is unreadable, or is met elsewhere, must not cost the Service the lease that it has.
        Optional<Ip> address = awaited.isPresent()
                        || inUse.flatMap(LanLease::bound).equals(request.addressOf(Family.IPv4))
                        || (request.fault() == null && wish() == null)
                ? request.addressOf(Family.IPv4)
                : inUse.flatMap(lease -> Ip.tryParse(lease.spec().wish()));
        String hostname = Hostname.of(applicant)
                .orElse(own.map(lease -> lease.spec().hostname()).orElse(Hostname.byDefault(applicant)));
        return awaited.or(() -> inUse.map(lease -> lease.owner().pool()))
                .map(pool -> new LeaseWish(
                        new DhcpLeaseSpec.Owner(member.key(), pool, request.sharingKey()),
                        hostname,
                        address.orElse(null)))
                .orElse(null);
    }
}
