package io.fairlead.operator.pools;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpHostnames;
import io.fairlead.operator.dhcp.facts.DhcpIdentity;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.request.AddressRequest;
import io.fairlead.operator.request.Refusal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides which DHCP lease one Service has, shares or is to ask for. */
public final class DhcpLeaseChoice {
    private final Inquiry inquiry;
    private final AddressRequest request;
    private final ClaimMember member;
    private final Ledger ledger;
    private final DhcpLeases leases;

    public DhcpLeaseChoice(Inquiry inquiry) {
        this.inquiry = inquiry;
        request = inquiry.request();
        member = inquiry.member();
        ledger = inquiry.ledger();
        leases = inquiry.leases();
    }

    private @Nullable Ip wish() {
        return request.addressOf(Family.IPv4).orElse(null);
    }

    /** The lease that the Service has, else its own, else that of another Service with its sharing key. */
    Optional<DhcpLeaseFacts> leaseIn(Pool pool) {
        return pool.dhcp().leases().stream()
                .filter(lease -> shows(lease)
                        || (isOwn(lease) && lease.isMeantFor(member.key(), request.sharingKey()))
                        || lease.isOpenTo(member.key(), request.sharingKey(), wish(), pool.sharesAcrossNamespaces()))
                .filter(lease ->
                        sharers(lease.key()).isEmpty() || obstacle(lease, pool).isEmpty())
                .min(Comparator.comparing((DhcpLeaseFacts lease) -> !shows(lease))
                        .thenComparing(lease -> !isOwn(lease))
                        .thenComparing(lease -> !lease.asksFor(wish())));
    }

    private Optional<String> hostname() {
        return DhcpHostnames.typedIn(inquiry.applicant().annotations());
    }

    private boolean isOwn(DhcpLeaseFacts lease) {
        return lease.owner().service().equals(member.key());
    }

    private boolean shows(DhcpLeaseFacts lease) {
        return lease.granted() != null
                && inquiry.applicant().facts().addresses().contains(lease.granted())
                && leases.claimOf(lease, ledger)
                        .flatMap(claim -> claim.member(member.uid()))
                        .isPresent();
    }

    /** The other Services that have the lease's address, and still exist. */
    private List<String> sharers(String key) {
        return leases.withKey(key).flatMap(lease -> leases.claimOf(lease, ledger)).stream()
                .flatMap(claim -> claim.othersThan(member.uid()).stream())
                .filter(other -> ledger.service(other.key())
                        .filter(service -> service.uid().equals(other.uid()))
                        .isPresent())
                .map(ClaimMember::key)
                .toList();
    }

    Optional<Refusal> obstacle(DhcpLeaseFacts lease, Pool pool) {
        return lease.bound().flatMap(ledger::claim).flatMap(claim -> inquiry.obstacleToJoining(claim, pool));
    }

    /** Whether only a DHCP server could give the address. */
    boolean isOnlyAWish(Ip address) {
        return address.family() == Family.IPv4
                && inquiry.pools().all().stream().noneMatch(pool -> pool.hasInRange(address))
                && ledger.nodeAt(address).isEmpty()
                && ledger.certainNonHost(address).isEmpty()
                && ledger.claim(address).isEmpty();
    }

    /** Whether a server gave this when it was asked for what the Service asks for, or others share it and have a say. */
    boolean answersTheWish(Ip address) {
        Ip wish = wish();
        return leases.boundTo(address)
                .filter(lease -> wish == null
                        || lease.asksFor(wish)
                        || (isOnlyAWish(wish) && !sharers(lease.key()).isEmpty()))
                .isPresent();
    }

    /** Returns the lease that the Service waits for in a pool, or else that of the first of its addresses that has one. */
    public Optional<DhcpWish> wishOf(Optional<Pool> awaited, Stream<Ip> addresses) {
        return awaited.map(pool ->
                        leaseIn(pool).map(lease -> wishFor(lease, wish())).orElseGet(() -> newLease(pool)))
                .or(() -> addresses
                        .flatMap(address -> leases.boundTo(address).stream())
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
        return wishFor(lease.key(), lease.identity(), lease.owner().pool(), address);
    }

    private DhcpWish wishFor(String key, String identity, String pool, @Nullable Ip address) {
        return new DhcpWish(
                member.key(),
                key,
                identity,
                pool,
                request.sharingKey(),
                hostname().orElse(null),
                address);
    }

    /** It takes the place of the Service's former lease, unless others still use that. */
    private DhcpWish newLease(Pool pool) {
        String key = DhcpLeaseFacts.keysFor(member.key())
                .filter(each -> sharers(each).isEmpty())
                .findFirst()
                .orElseThrow();
        String identity =
                DhcpIdentity.candidates(member.key(), request.sharingKey(), wish(), pool.sharesAcrossNamespaces())
                        .stream()
                        .filter(each -> !leases.isTaken(each.macIn(pool.dhcp().clusterId()), key))
                        .findFirst()
                        .map(DhcpIdentity::text)
                        .orElse(key);
        return wishFor(key, identity, pool.name(), wish());
    }

    /** Why the host name that the Service asks for is not used. */
    public Optional<String> slipInName(Optional<DhcpWish> wish) {
        return hostname()
                .flatMap(typed -> wish.isEmpty()
                        ? DhcpHostnames.slipInForm(typed)
                        : namesOf(wish.get().lease()).slip(typed));
    }

    private DhcpHostnames namesOf(String lease) {
        List<String> services =
                Stream.concat(Stream.of(member.key()), sharers(lease).stream()).toList();
        return new DhcpHostnames(lease, services, leases, ledger);
    }
}
