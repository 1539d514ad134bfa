package io.fairlead.operator.pools;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.DhcpSettings;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpWords;
import io.fairlead.operator.request.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A pool's leases from the LAN's DHCP server. An address lasts as long as its lease, whatever becomes of the pool.
 *
 * @param most how many leases the pool may hold
 * @param leases those that it holds or has asked for
 * @param bound the addresses that those now give
 * @param clusterId what their MACs derive from
 */
public record DhcpSource(
        int most, @Nullable String typedServer, List<DhcpLeaseFacts> leases, Set<Ip> bound, String clusterId)
        implements AddressSource {
    /** It asks for no lease, and still answers for those that Services have. */
    static final DhcpSource NONE = new DhcpSource(0, null, List.of(), Set.of(), "");

    static DhcpSource of(DhcpSettings settings, List<DhcpLeaseFacts> leases, String clusterUid) {
        Set<Ip> bound = leases.stream().flatMap(lease -> lease.bound().stream()).collect(toSet());
        String clusterId = requireNonNullElse(settings.clusterID(), clusterUid);
        return new DhcpSource(settings.limit(), settings.server(), leases, bound, clusterId);
    }

    /** Whether the address is leased, or the Service had it by a lease and no range has taken it over. */
    static boolean hasLent(Inquiry inquiry, Ip address) {
        return inquiry.leases().boundTo(address).isPresent()
                || (inquiry.applicant().leasedEarlier().contains(address)
                        && inquiry.pools().withInRange(address).isEmpty());
    }

    /** Returns the one server that the pool accepts, and throws if that is no IPv4 address. */
    public Optional<Ip> server() {
        Optional<Ip> server = Optional.ofNullable(typedServer).map(Ip::parse);
        if (server.filter(address -> address.family() != Family.IPv4).isPresent()) {
            throw new IllegalArgumentException("dhcp.server must be an IPv4 address");
        }
        return server;
    }

    /** How many more leases it may ask for. */
    public int leasesLeft() {
        return Math.max(0, most - leases.size());
    }

    @Override
    public Family family() {
        return Family.IPv4;
    }

    @Override
    public String field() {
        return "dhcp";
    }

    @Override
    public Optional<Answer.Offer> find(Inquiry inquiry, Pool pool) {
        DhcpLeaseChoice choice = new DhcpLeaseChoice(inquiry);
        DhcpLeaseFacts lease = choice.leaseIn(pool).orElse(null);
        if (lease == null && leasesLeft() == 0) {
            return Optional.empty();
        }
        if (lease == null || lease.bound().isEmpty()) {
            return Optional.of(new Answer.Pending(pool, DhcpWords.whyNoAddress(lease)));
        }
        Ip address = lease.bound().get();
        Optional<Refusal> obstacle = choice.answersTheWish(address)
                ? choice.obstacle(lease, pool)
                : Optional.of(DhcpWords.whyNoAddress(null));
        return Optional.of(
                obstacle.isPresent() ? new Answer.Pending(pool, obstacle.get()) : new Answer.Found(address, pool));
    }

    @Override
    public Tenure stillHolds(Inquiry inquiry, Ip address) {
        if (inquiry.leases().boundTo(address).isEmpty()) {
            return new Lapsed();
        }
        return new DhcpLeaseChoice(inquiry).answersTheWish(address)
                ? new Holds(DhcpWords.doubt(address, inquiry.leases()).orElse(null))
                : new Outdated(Optional.empty());
    }

    @Override
    public Description describe(Inquiry inquiry, Claim claim) {
        DhcpLeaseFacts lease = inquiry.leases().boundTo(claim.address()).orElseThrow();
        String cure = "give pool %s its spec.dhcp again".formatted(lease.owner().pool());
        return new Description(
                RangeSource.assigned(inquiry, claim, cure) + " " + DhcpWords.describe(lease),
                DhcpWords.warnings(
                        lease, inquiry.request().addressOf(Family.IPv4).orElse(null)));
    }

    @Override
    public Count count(Pool pool, Ledger ledger) {
        return new Count(leases.size(), leasesLeft());
    }

    @Override
    public boolean isAskedFor(Inquiry inquiry) {
        return inquiry.request()
                .addressOf(Family.IPv4)
                .map(new DhcpLeaseChoice(inquiry)::isOnlyAWish)
                .orElse(inquiry.request().wantsALease());
    }

    @Override
    public boolean endsTheSearch(Inquiry inquiry, Pool pool) {
        return leasesLeft() > 0 || new DhcpLeaseChoice(inquiry).leaseIn(pool).isPresent();
    }

    @Override
    public Optional<Refusal> whyNone(Inquiry inquiry, Pool pool, List<Pool> tried) {
        return Optional.of(new Refusal(
                Reason.LeaseLimitReached,
                "Pool %s holds as many DHCP leases as it may. Raise its dhcp.maxLeases if the LAN has room, or delete a Service that no longer needs its address."
                        .formatted(pool.name())));
    }

    /** The lease declines the address, and then asks for another. */
    @Override
    public Optional<Refusal> whileReplacing(Ip address, String mac) {
        return Optional.of(new Refusal(
                Reason.AddressConflict,
                "The DHCP server gave %s, but another machine (%s) answers for it. Another address is being asked for."
                        .formatted(address, mac)));
    }

    @Override
    public boolean provides(Ip address) {
        return bound.contains(address);
    }

    @Override
    public Optional<String> label() {
        return Optional.of("DHCP");
    }
}
