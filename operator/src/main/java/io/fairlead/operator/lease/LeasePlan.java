package io.fairlead.operator.lease;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.InventedMac;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.claim.MoveHistory;
import io.fairlead.operator.cluster.Claim;
import io.fairlead.operator.cluster.ClusterView;
import io.fairlead.operator.cluster.LanLease;
import io.fairlead.operator.cluster.LeaseWish;
import io.fairlead.operator.cluster.Ledger;
import io.fairlead.operator.cluster.Pool;
import io.fairlead.operator.cluster.ServiceFacts;
import io.fairlead.operator.placement.PlacementInput;
import io.fairlead.operator.placement.Placer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of one Service's DHCPLease.
 *
 * @param wish null if the Service is gone or wants no lease
 */
public record LeasePlan(@Nullable LeaseWish wish, Ledger ledger, ClusterView view) {
    /** No interface reaches it, so the one with the default route is chosen. */
    private static final Ip NO_ADDRESS_YET = Ip.parse("0.0.0.0");

    /** The spec of a new lease, if one is wanted and its pool has room. */
    public Optional<DhcpLeaseSpec> create() {
        return Optional.ofNullable(wish)
                .flatMap(wanted -> leasingPool(wanted)
                        .filter(pool -> pool.leasesLeft() > 0)
                        .map(pool -> placed(asked(wanted, pool), null)));
    }

    /** The spec that the lease should have, or empty if it is to be deleted. */
    public Optional<DhcpLeaseSpec> update(LanLease lease) {
        Optional<Claim> claim = claimOf(lease);
        if (lease.bound().isEmpty()
                && claim.flatMap(used -> view.pools().withInRange(used.address()))
                        .isPresent()) {
            // A fixed range has taken the address over, and speakers withhold it for as long as this lease names it.
            return Optional.empty();
        }
        DhcpLeaseSpec spec = lease.spec();
        DhcpLeaseSpec wanted = wish == null
                ? spec
                : leasingPool(wish).map(pool -> asked(wish, pool)).orElse(spec);
        boolean ends = spec.release() || (wish == null && claim.isEmpty()) || needsAFreshStart(lease, wanted);
        if (!ends) {
            return Optional.of(placed(wanted.withVerdict(new OfferCheck(lease, ledger, view).verdict(claim)), lease));
        }
        DhcpLeaseSpec ending = placed(spec.released(), lease);
        boolean mayBeGranted = lease.isIn(DhcpLeaseStatus.State.Bound)
                || (lease.isIn(DhcpLeaseStatus.State.Offered)
                        && spec.verdict() != null
                        && spec.verdict().answer() == DhcpLeaseSpec.Answer.Take);
        return claim.isPresent() || (mayBeGranted && ending.node() != null) ? Optional.of(ending) : Optional.empty();
    }

    /** The labels for a lease with this spec. Whichever node may answer for its address must know when it runs out. */
    public Map<String, String> audience(DhcpLeaseSpec spec, @Nullable LanLease lease) {
        Stream<String> answering = Stream.ofNullable(lease)
                .flatMap(known -> claimOf(known).stream())
                .flatMap(claim -> Audience.nodesOf(claim.spec(), claim.status()));
        return Audience.labels(
                Stream.concat(Stream.ofNullable(spec.node()), answering),
                view.topology().nodes().size());
    }

    private Optional<Pool> leasingPool(LeaseWish wanted) {
        return view.pools().named(wanted.owner().pool()).filter(pool -> pool.fault() == null && pool.leases());
    }

    private static DhcpLeaseSpec asked(LeaseWish wish, Pool pool) {
        return new DhcpLeaseSpec(
                wish.owner(),
                InventedMac.of(pool.clusterId(), wish.owner().service()).toString(),
                wish.hostname(),
                Objects.toString(wish.address(), null),
                pool.dhcpServer().map(Ip::toString).orElse(null),
                null,
                List.of(),
                null,
                false);
    }

    /** A server goes on offering a client the address that it has, so the only way to another is to give that back. */
    private boolean needsAFreshStart(LanLease lease, DhcpLeaseSpec wanted) {
        if (!wanted.mac().equals(lease.spec().mac())
                || !requireNonNull(wanted.owner()).pool().equals(lease.owner().pool())) {
            return true;
        }
        DhcpLeaseStatus status = lease.status();
        if (status == null || status.grant() == null || lease.bound().isEmpty()) {
            return false;
        }
        boolean newWish = !Objects.equals(wanted.wish(), lease.spec().wish())
                && differs(wanted.wish(), status.grant().address());
        return newWish
                || differs(wanted.server(), status.grant().server())
                || differs(
                        view.pools()
                                .named(lease.owner().pool())
                                .flatMap(Pool::dhcpInterface)
                                .filter(name -> !lease.spec().interfaces().contains(name))
                                .orElse(null),
                        status.interfaceName());
    }

    private static boolean differs(@Nullable String wanted, String actual) {
        return wanted != null && !wanted.equals(actual);
    }

    /** The server may since have given the address of a lost lease to another. */
    private Optional<Claim> claimOf(LanLease lease) {
        return Optional.ofNullable(lease.granted())
                .filter(address ->
                        view.pools().leases().boundTo(address).orElse(lease).equals(lease))
                .flatMap(ledger::claim);
    }

    /** The holder keeps a lease. Without one, any node that could hold its address does. */
    private DhcpLeaseSpec placed(DhcpLeaseSpec spec, @Nullable LanLease lease) {
        DhcpLeaseSpec.Owner owner = requireNonNull(spec.owner());
        Optional<Pool> pool = view.pools().named(owner.pool());
        Claim claim = lease == null
                ? null
                : claimOf(lease)
                        .filter(found -> found.spec().placement().holder() != null)
                        .orElse(null);
        Placement placement = claim != null ? claim.spec().placement() : anyNode(owner, pool, lease);
        String node =
                placement.announcers(claim == null ? null : claim.status()).holder();
        return spec.keptBy(
                node,
                node == null
                        ? List.of()
                        : pool.flatMap(Pool::dhcpInterface).map(List::of).orElse(placement.interfacesOf(node)));
    }

    private Placement anyNode(DhcpLeaseSpec.Owner owner, Optional<Pool> pool, @Nullable LanLease lease) {
        Ip address = lease == null ? NO_ADDRESS_YET : lease.bound().orElse(NO_ADDRESS_YET);
        Placement present = new Placement(lease == null ? null : lease.spec().node(), List.of(), null, 0, Map.of());
        PlacementInput input = new PlacementInput(
                address,
                new ClaimSpec(address.toString(), owner.pool(), List.of(), true, false, present),
                null,
                pool.map(Pool::labels).orElse(Map.of()),
                ledger.service(owner.service()).map(ServiceFacts::labels).stream()
                        .toList(),
                null,
                MoveHistory.NONE);
        // With no regard to load, new leases all go to one node, which paces them.
        Placement chosen = new Placer(view.topology(), input).place(_ -> 0);
        return Optional.ofNullable(chosen.holder())
                        .filter(view.topology()::hasLease)
                        .isPresent()
                ? chosen
                : Placement.NOWHERE;
    }
}
