package io.fairlead.operator.dhcp;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.Audience;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.placement.Candidates;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpHostnames;
import io.fairlead.operator.dhcp.facts.DhcpIdentity;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.Pool;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of one DHCPLease.
 *
 * @param wishes those of the Services that want it
 */
public record DhcpLeasePlan(String key, List<DhcpWish> wishes, Ledger ledger, ClusterView view) {

    /** A new lease, if one is wanted and its pool has room. A lease with the same key counts as gone. */
    public Optional<DhcpLeaseSpec> create() {
        return wishes.stream()
                .min(Comparator.comparing(DhcpWish::service))
                .flatMap(first -> leasingPool(first.pool())
                        .filter(pool -> hasRoomIn(pool) && !isOvertaken(first, pool))
                        .map(pool -> placed(asked(new DhcpIdentity(first.identity()), pool, wishes, null), null)));
    }

    private boolean hasRoomIn(Pool pool) {
        return pool.dhcp().leasesLeft() > 0
                || pool.dhcp().leases().stream().anyMatch(lease -> lease.key().equals(key));
    }

    /** Whether a Service that arrived at the same time has had its lease made first. This one is about to wish for that. */
    private boolean isOvertaken(DhcpWish wish, Pool pool) {
        Mac mac = new DhcpIdentity(wish.identity()).macIn(pool.dhcp().clusterId());
        boolean across = pool.sharesAcrossNamespaces();
        Predicate<DhcpLeaseFacts> toShare = other ->
                other.bound().isEmpty() && other.isOpenTo(wish.service(), wish.sharingKey(), wish.address(), across);
        return leases().isTaken(mac, key)
                || (leases().withKey(key).isEmpty()
                        && pool.dhcp().leases().stream().anyMatch(toShare));
    }

    /** The spec that the lease should have, or empty if it is to be deleted. */
    public Optional<DhcpLeaseSpec> update(DhcpLeaseFacts lease) {
        Optional<Claim> claim = claimOf(lease);
        if (claim.filter(used -> isTakenOverByARange(lease, used)).isPresent()) {
            return Optional.empty();
        }
        DhcpLeaseSpec spec = lease.spec();
        List<DhcpWish> users = wishes.stream()
                .filter(wish -> wish.pool().equals(lease.owner().pool())
                        && (membersOf(lease).contains(wish.service())
                                || lease.isMeantFor(wish.service(), wish.sharingKey())))
                .toList();
        DhcpLeaseSpec wanted = leasingPool(lease.owner().pool())
                .filter(_ -> !users.isEmpty())
                .map(pool -> asked(identityOf(lease, pool), pool, users, lease))
                .orElse(spec);
        // With no user left, it lasts while its address retires, unless a Service wants another in its place.
        boolean unwanted = users.isEmpty() && (claim.isEmpty() || !wishes.isEmpty());
        if (!spec.release() && !unwanted && !needsAFreshStart(lease, wanted)) {
            return Optional.of(
                    placed(wanted.withVerdict(new DhcpOfferCheck(lease, ledger, view).verdict(claim)), lease));
        }
        DhcpLeaseSpec ending = placed(spec.released(), lease);
        boolean mayBeGranted = lease.isIn(DhcpLeaseStatus.State.Bound)
                || (!lease.isIn(DhcpLeaseStatus.State.Released)
                        && spec.verdict() != null
                        && spec.verdict().answer() == DhcpLeaseSpec.Answer.Take);
        return claim.isPresent() || (mayBeGranted && ending.node() != null) ? Optional.of(ending) : Optional.empty();
    }

    /** Speakers withhold an address for as long as a lease that has ended names it, so such a lease just goes. */
    private boolean isTakenOverByARange(DhcpLeaseFacts lease, Claim claim) {
        boolean stoppedLeasing = poolOf(lease).filter(pool -> !pool.hasDhcp()).isPresent();
        return (lease.bound().isEmpty() || stoppedLeasing)
                && view.pools().withInRange(claim.address()).isPresent();
    }

    /** The labels for a lease with this spec. Whichever node may draw its address's traffic must know when it runs out. */
    public Map<String, String> audience(DhcpLeaseSpec spec, @Nullable DhcpLeaseFacts lease) {
        int nodes = view.topology().nodes().size();
        Map<String, String> labels = new TreeMap<>(Audience.labels(Stream.ofNullable(spec.node()), nodes));
        Optional<Map<String, String>> ofClaim = Optional.ofNullable(lease)
                .flatMap(this::claimOf)
                .map(claim -> Audience.ofClaim(claim.spec(), claim.status(), nodes));
        ofClaim.ifPresent(labels::putAll);
        return ofClaim.filter(Map::isEmpty).orElse(labels);
    }

    private Optional<Pool> poolOf(DhcpLeaseFacts lease) {
        return view.pools().named(lease.owner().pool());
    }

    private DhcpLeases leases() {
        return view.pools().leases();
    }

    private Optional<Pool> leasingPool(String name) {
        return view.pools().named(name).filter(pool -> pool.fault() == null && pool.hasDhcp());
    }

    /** The Services that have its address, the first owner first. */
    private List<String> membersOf(@Nullable DhcpLeaseFacts lease) {
        return Stream.ofNullable(lease)
                .flatMap(known -> claimOf(known).stream())
                .flatMap(claim -> claim.spec().services().stream())
                .map(ClaimMember::key)
                .toList();
    }

    /**
     * The stored identity, or else the one that gives the lease's MAC. The last release stored none, and a CRD that has
     * not been upgraded drops it. Null if none fits, and the lease then keeps its MAC and its name.
     */
    private static @Nullable DhcpIdentity identityOf(DhcpLeaseFacts lease, Pool pool) {
        DhcpLeaseSpec.Owner owner = lease.owner();
        if (owner.identity() != null) {
            return new DhcpIdentity(owner.identity());
        }
        Ip wish = Ip.tryParse(lease.spec().wish()).orElse(null);
        return DhcpIdentity.candidates(owner.service(), owner.sharingKey(), wish, pool.sharesAcrossNamespaces())
                .stream()
                .filter(each -> each.macIn(pool.dhcp().clusterId())
                        .toString()
                        .equals(lease.spec().mac()))
                .findFirst()
                .orElse(null);
    }

    /** What the Services ask for together. It stays as it is until each that has the address has been heard. */
    private DhcpLeaseSpec asked(
            @Nullable DhcpIdentity known, Pool pool, List<DhcpWish> users, @Nullable DhcpLeaseFacts lease) {
        List<String> members = membersOf(lease);
        List<String> services = users.stream().map(DhcpWish::service).toList();
        boolean allHeard = services.containsAll(members);
        String owner = DhcpLeaseFacts.serviceOf(key);
        String senior = members.isEmpty() ? owner : members.getFirst();
        String sharingKey =
                lease == null ? users.getFirst().sharingKey() : lease.owner().sharingKey();
        for (DhcpWish wish : users) {
            sharingKey = wish.service().equals(senior) ? wish.sharingKey() : sharingKey;
        }
        DhcpIdentity identity = known == null ? new DhcpIdentity(owner) : known;
        boolean namedByOneThatLeft = identity.text().equals(owner) && !services.contains(owner);
        List<String> typed =
                users.stream().map(DhcpWish::hostname).filter(Objects::nonNull).toList();
        boolean keepsName = !allHeard || namedByOneThatLeft || known == null;
        String hostname = new DhcpHostnames(key, services, leases(), ledger)
                .choose(typed, lease == null ? null : lease.spec().hostname(), keepsName, identity);
        return new DhcpLeaseSpec(
                new DhcpLeaseSpec.Owner(owner, pool.name(), sharingKey, known == null ? null : known.text()),
                known == null
                        ? requireNonNull(lease).spec().mac()
                        : known.macIn(pool.dhcp().clusterId()).toString(),
                hostname,
                lease == null || allHeard ? address(users, lease) : lease.spec().wish(),
                pool.dhcp().server().map(Ip::toString).orElse(null),
                null,
                List.of(),
                null,
                false);
    }

    /** A new wish costs all who share a lease their address, so it must be that of each. Until there is one, anybody's will do. */
    private static @Nullable String address(List<DhcpWish> users, @Nullable DhcpLeaseFacts lease) {
        String stored = lease == null ? null : lease.spec().wish();
        List<String> asked = users.stream()
                .flatMap(wish -> Stream.ofNullable(wish.address()))
                .map(Ip::toString)
                .sorted()
                .toList();
        if (asked.isEmpty()) {
            return null;
        }
        boolean unanimous = asked.size() == users.size() && asked.getFirst().equals(asked.getLast());
        boolean keeps = (lease != null && lease.bound().isPresent()) || (stored != null && asked.contains(stored));
        return keeps && !unanimous ? stored : asked.getFirst();
    }

    /** A server goes on offering a client the address that it has, so the only way to another is to give that back. */
    private boolean needsAFreshStart(DhcpLeaseFacts lease, DhcpLeaseSpec wanted) {
        if (!wanted.mac().equals(lease.spec().mac())) {
            return true;
        }
        DhcpLeaseStatus status = lease.status();
        if (status == null || status.grant() == null || lease.bound().isEmpty()) {
            return false;
        }
        boolean newWish = !Objects.equals(wanted.wish(), lease.spec().wish())
                && differs(wanted.wish(), status.grant().address());
        String newInterface = poolOf(lease)
                .flatMap(Pool::dhcpInterface)
                .filter(name -> !lease.spec().interfaces().contains(name))
                .orElse(null);
        return newWish
                || differs(wanted.server(), status.grant().server())
                || differs(newInterface, status.interfaceName());
    }

    private static boolean differs(@Nullable String wanted, String actual) {
        return wanted != null && !wanted.equals(actual);
    }

    private Optional<Claim> claimOf(DhcpLeaseFacts lease) {
        return leases().claimOf(lease, ledger);
    }

    /** The holder keeps a lease. Without one, any node that could hold its address does. */
    private DhcpLeaseSpec placed(DhcpLeaseSpec spec, @Nullable DhcpLeaseFacts lease) {
        DhcpLeaseSpec.Owner owner = requireNonNull(spec.owner());
        Optional<Pool> pool = view.pools().named(owner.pool());
        Optional<List<String>> ofPool = pool.flatMap(Pool::dhcpInterface).map(List::of);
        Claim claim = lease == null ? null : claimOf(lease).orElse(null);
        if (claim != null && claim.spec().placement().holder() != null) {
            String holder = requireNonNull(claim.holder());
            return spec.keptBy(holder, ofPool.orElse(claim.spec().placement().interfacesOf(holder)));
        }
        return Candidates.keeperOfLease(
                        view.topology(),
                        lease == null ? null : lease.bound().orElse(null),
                        owner.pool(),
                        pool.map(Pool::labels).orElse(Map.of()),
                        wishes.stream()
                                .flatMap(wish -> ledger.service(wish.service()).stream())
                                .map(ServiceFacts::labels)
                                .toList(),
                        lease == null ? null : lease.spec().node())
                .map(node -> spec.keptBy(node.name(), ofPool.orElse(node.interfaces)))
                .orElseGet(() -> spec.keptBy(null, List.of()));
    }
}
