package io.fairlead.operator.allocation;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.DhcpHostnames;
import io.fairlead.operator.dhcp.DhcpIdentity;
import io.fairlead.operator.dhcp.DhcpWish;
import io.fairlead.operator.dhcp.DhcpWords;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.DhcpLeaseFacts;
import io.fairlead.operator.pools.DhcpLeases;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Service's dealings with the pools that lease their addresses. */
record DhcpLeasing(Applicant applicant, AddressRequest request, ClaimMember member, Ledger ledger, ClusterView view) {
    private DhcpLeases leases() {
        return view.pools().leases();
    }

    private @Nullable Ip wish() {
        return request.addressOf(Family.IPv4).orElse(null);
    }

    /** The lease that the Service has, else its own, else that of another Service with its sharing key. */
    private Optional<DhcpLeaseFacts> leaseIn(Pool pool) {
        return pool.lan().leases().stream()
                .filter(lease -> shows(lease)
                        || (isOwn(lease) && lease.isMeantFor(member.key(), request.sharingKey()))
                        || lease.isOpenTo(member.key(), request.sharingKey(), wish(), pool))
                .filter(lease ->
                        sharers(lease).isEmpty() || obstacle(lease, pool).isEmpty())
                .min(Comparator.comparing((DhcpLeaseFacts lease) -> !shows(lease))
                        .thenComparing(lease -> !isOwn(lease))
                        .thenComparing(lease -> !lease.asksFor(wish())));
    }

    private boolean isOwn(DhcpLeaseFacts lease) {
        return lease.owner().service().equals(member.key());
    }

    private boolean shows(DhcpLeaseFacts lease) {
        return lease.granted() != null
                && applicant.facts().addresses().contains(lease.granted())
                && leases().claimOf(lease, ledger)
                        .flatMap(claim -> claim.member(member.uid()))
                        .isPresent();
    }

    /** The other Services that have the lease's address, and still exist. */
    private List<String> sharers(DhcpLeaseFacts lease) {
        return leases().claimOf(lease, ledger).stream()
                .flatMap(claim -> claim.othersThan(member.uid()).stream())
                .filter(other -> ledger.service(other.key())
                        .filter(service -> service.uid().equals(other.uid()))
                        .isPresent())
                .map(ClaimMember::key)
                .toList();
    }

    private Optional<Refusal> obstacle(DhcpLeaseFacts lease, Pool pool) {
        return lease.bound().flatMap(ledger::claim).flatMap(claim -> Sharing.obstacleToJoining(claim, member, pool));
    }

    boolean isPossibleIn(Pool pool) {
        return pool.leases() && (pool.leasesLeft() > 0 || leaseIn(pool).isPresent());
    }

    Search.Result from(Pool pool) {
        Optional<DhcpLeaseFacts> lease = leaseIn(pool);
        Optional<Ip> address = lease.flatMap(DhcpLeaseFacts::bound).filter(this::answersTheWish);
        if (address.isEmpty()) {
            return new Search.Pending(
                    pool,
                    DhcpWords.whyNoAddress(
                            lease.filter(each -> each.bound().isEmpty()).orElse(null)));
        }
        return lease.flatMap(bound -> obstacle(bound, pool))
                .<Search.Result>map(refusal -> new Search.Pending(pool, refusal))
                .orElse(new Search.Found(address.get(), pool));
    }

    /** Whether only a DHCP server could give the address. */
    boolean isOnlyAWish(Ip address) {
        return address.family() == Family.IPv4
                && view.pools().all().stream().noneMatch(pool -> pool.hasInRange(address))
                && ledger.nodeAt(address).isEmpty()
                && ledger.nonHost(address).filter(NonHost::certain).isEmpty()
                && ledger.claim(address).isEmpty();
    }

    /** Whether a server gave this when it was asked for what the Service asks for, or others share it and have a say. */
    boolean answersTheWish(Ip address) {
        Ip wish = wish();
        return leases().boundTo(address)
                .filter(lease -> wish == null
                        || lease.asksFor(wish)
                        || (isOnlyAWish(wish) && !sharers(lease).isEmpty()))
                .isPresent();
    }

    /** An address is kept when its pool goes, but not when its lease does. */
    boolean hasLapsed(Ip address) {
        return applicant.leasedEarlier().contains(address)
                && leases().boundTo(address).isEmpty()
                && view.pools().withInRange(address).isEmpty();
    }

    /** The lease that the Service waits for, or whose address it has or is about to get. */
    Optional<DhcpWish> wishOf(List<Slot> slots) {
        Optional<Pool> awaited = slots.stream()
                .flatMap(slot -> Stream.ofNullable(slot.awaitedPool()))
                .flatMap(name -> view.pools().named(name).stream())
                .findFirst();
        return awaited.map(pool ->
                        leaseIn(pool).map(lease -> wishFor(lease, wish())).orElseGet(() -> newLease(pool)))
                .or(() -> slots.stream()
                        .flatMap(slot -> Stream.concat(Stream.ofNullable(slot.next()), Stream.ofNullable(slot.held())))
                        .map(Claim::address)
                        .flatMap(address -> leases().boundTo(address).stream())
                        .findFirst()
                        .map(lease -> wishFor(lease, addressToAskOf(lease))));
    }

    /** A request that is unreadable, or is met elsewhere, must not cost the Service the lease that it has. */
    private @Nullable Ip addressToAskOf(DhcpLeaseFacts inUse) {
        Ip wish = wish();
        boolean concernsIt = (wish != null && wish.equals(inUse.granted()))
                || (request.fault() == null
                        && (wish == null
                                || (isOnlyAWish(wish)
                                        && answersTheWish(inUse.bound().orElseThrow()))));
        return concernsIt ? wish : Ip.tryParse(inUse.spec().wish()).orElse(null);
    }

    private DhcpWish wishFor(DhcpLeaseFacts lease, @Nullable Ip address) {
        return new DhcpWish(
                member.key(),
                lease.key(),
                lease.identity(),
                lease.owner().pool(),
                request.sharingKey(),
                DhcpHostnames.typedIn(applicant.annotations()).orElse(null),
                address);
    }

    /** It takes the place of the Service's former lease, unless others still use that. */
    private DhcpWish newLease(Pool pool) {
        String key = DhcpLeaseFacts.keysFor(member.key())
                .filter(each -> leases().withKey(each)
                        .map(this::sharers)
                        .orElse(List.of())
                        .isEmpty())
                .findFirst()
                .orElseThrow();
        String identity = DhcpIdentity.candidates(member.key(), request.sharingKey(), wish(), pool).stream()
                .filter(each -> !leases().isTaken(each.macIn(pool), key))
                .findFirst()
                .map(DhcpIdentity::text)
                .orElse(key);
        return new DhcpWish(
                member.key(),
                key,
                identity,
                pool.name(),
                request.sharingKey(),
                DhcpHostnames.typedIn(applicant.annotations()).orElse(null),
                wish());
    }

    /** Why the host name that the Service asks for is not used. */
    Optional<String> slipInName(Optional<DhcpWish> wish) {
        return DhcpHostnames.typedIn(applicant.annotations())
                .flatMap(typed -> wish.isEmpty()
                        ? DhcpHostnames.slipInForm(typed)
                        : namesOf(wish.get().lease()).slip(typed));
    }

    private DhcpHostnames namesOf(String lease) {
        List<String> services = Stream.concat(
                        Stream.of(member.key()), leases().withKey(lease).map(this::sharers).orElse(List.of()).stream())
                .toList();
        return new DhcpHostnames(lease, services, leases(), ledger);
    }
}
