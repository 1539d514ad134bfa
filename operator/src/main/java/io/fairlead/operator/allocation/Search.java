package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.NonHost;
import io.fairlead.model.addresses.Suffixes;
import io.fairlead.model.text.Text;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.Use;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.pools.Prefixes;
import io.fairlead.operator.pools.Refusal;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a new address for one Service, or the reason why there is none. */
record Search(Applicant applicant, AddressRequest request, ClaimMember member, Ledger ledger, ClusterView view) {
    sealed interface Result {}

    record Found(Ip address, Pool pool) implements Result {}

    record NotFound(Refusal refusal) implements Result {}

    /** The address is to come from this pool's DHCP server. */
    record Pending(Pool pool, Refusal meanwhile) implements Result {}

    DhcpLeasing leasing() {
        return new DhcpLeasing(applicant, request, member, ledger, view);
    }

    private static NotFound refuse(Reason reason, String message) {
        return new NotFound(new Refusal(reason, message));
    }

    /** @param siblingPool the pool of the Service's other address, which is tried first */
    Result find(Family family, @Nullable String siblingPool) {
        Optional<Ip> asked = request.addressOf(family);
        List<Pool> open = poolsFor(family, siblingPool);
        Optional<Pool> leasingPool = open.stream()
                .filter(pool -> family == Family.IPv4 && leasing().isPossibleIn(pool))
                .findFirst();
        if (asked.isPresent()) {
            return open.stream().anyMatch(Pool::leases) && leasing().isOnlyAWish(asked.get())
                    ? leasingPool.map(leasing()::from).orElseGet(() -> whyNone(family, open))
                    : exactly(asked.get());
        }
        if (request.wantsALease() && leasingPool.isPresent()) {
            return leasing().from(leasingPool.get());
        }
        List<Pool> pools =
                leasingPool.map(last -> open.subList(0, open.indexOf(last) + 1)).orElse(open);
        Optional<Found> ofItsOwn = firstOf(
                        pools,
                        pool -> ledger.freeSinceReleasedBy(member.key()).stream()
                                .filter(address -> fits(address, family, pool)
                                        && suffixOwner(address, pool).isEmpty())
                                .findFirst())
                .or(() -> firstOf(
                        pools,
                        pool -> unused(family, pool, 0)
                                .or(() -> ledger.oldestReleased(address -> isOpen(address, family, pool)))));
        return sharedOr(ofItsOwn, family, pools)
                .<Result>map(found -> found)
                .or(() -> leasingPool.map(leasing()::from))
                .orElseGet(() -> whyNone(family, pools));
    }

    /** The address that ends as {@code old} does in its pool's current prefix, if the Service may have it. */
    Optional<Found> withSameSuffix(Ip old, Pool pool) {
        return pool.lan()
                .currentFormOf(old)
                .filter(address -> occupant(address, pool).isEmpty())
                .map(address -> new Found(address, pool));
    }

    /** Jumps about the pool, since a machine with several addresses tends to have them side by side. */
    Optional<Found> findElsewhere(Family family, int tries, Conflicts conflicts) {
        int eighths = (2 + tries * 5) % 8;
        List<Pool> pools = poolsFor(family, null);
        Optional<Found> ofItsOwn = firstOf(
                pools,
                pool -> unused(family, pool, eighths)
                        .or(() -> unused(family, pool, 0))
                        .or(() -> ledger.oldestReleased(
                                address -> isOpen(address, family, pool) && !conflicts.involves(address))));
        return sharedOr(ofItsOwn, family, pools);
    }

    private static Optional<Found> firstOf(List<Pool> pools, Function<Pool, Optional<Ip>> look) {
        return pools.stream()
                .flatMap(pool -> look.apply(pool).map(address -> new Found(address, pool)).stream())
                .findFirst();
    }

    private static boolean fits(Ip address, Family family, Pool pool) {
        return address.family() == family && pool.offers(address) && !pool.skips(address);
    }

    /** After a change of prefix, each suffix waits for the Services that had it. */
    private Optional<String> suffixOwner(Ip address, Pool pool) {
        return pool.lan().hasSuffixOf(address)
                ? ledger.claimsEndingLike(address).stream()
                        .filter(claim -> !claim.address().equals(address)
                                && claim.spec().pool().equals(pool.name())
                                && claim.member(member.uid()).isEmpty())
                        .map(claim -> claim.spec().services().getFirst().key())
                        .findFirst()
                : Optional.empty();
    }

    private boolean admitted(Pool pool) {
        return pool.admits(
                applicant.namespace(),
                view.namespaceLabels().getOrDefault(applicant.namespace(), Map.of()),
                applicant.facts().labels());
    }

    private List<Pool> poolsFor(Family family, @Nullable String siblingPool) {
        return view.pools()
                .usable()
                .filter(pool -> request.pool() == null
                        ? pool.autoAssign() || pool.name().equals(siblingPool)
                        : pool.name().equals(request.pool()))
                .filter(pool -> admitted(pool) && pool.offers(family))
                .sorted(Comparator.comparing((Pool pool) -> !pool.name().equals(siblingPool))
                        .thenComparingLong(Pool::rank)
                        .thenComparing(pool -> applicant.families().stream().anyMatch(each -> !pool.offers(each))))
                .toList();
    }

    private boolean isOpen(Ip address, Family family, Pool pool) {
        return fits(address, family, pool)
                && reservedForAnother(address).isEmpty()
                && suffixOwner(address, pool).isEmpty();
    }

    /** A reservation holds against other namespaces alone, so that a rename works at once. */
    private Optional<ClaimMember> reservedForAnother(Ip address) {
        return ledger.reservation(address)
                .map(reservation -> reservation.spec().services().getFirst())
                .filter(owner -> !owner.namespace().equals(applicant.namespace()));
    }

    /** A sharing key never draws a Service into a pool that ranks below one with a free address. */
    private Optional<Found> sharedOr(Optional<Found> ofItsOwn, Family family, List<Pool> pools) {
        if (request.sharingKey() == null) {
            return ofItsOwn;
        }
        List<Claim> sameKey = ledger.claimsSharing(request.sharingKey());
        List<Pool> asGood = ofItsOwn.map(own -> pools.stream()
                        .filter(pool ->
                                pools.indexOf(pool) <= pools.indexOf(own.pool) || pool.rank() <= own.pool.rank())
                        .toList())
                .orElse(pools);
        return firstOf(
                        asGood,
                        pool -> sameKey.stream()
                                .filter(claim -> isJoinable(claim.address(), family, pool)
                                        && claim.blockedBy().isEmpty())
                                .filter(claim -> Sharing.obstacleToJoining(claim, member, pool)
                                        .isEmpty())
                                .map(Claim::address)
                                .findFirst())
                .or(() -> ofItsOwn);
    }

    private boolean isJoinable(Ip address, Family family, Pool pool) {
        return address.family() == family
                && ((pool.hasInRange(address) && !pool.skips(address))
                        || pool.lan().hasLeased(address))
                && ledger.nonHost(address).filter(NonHost::certain).isEmpty();
    }

    private Optional<Ip> unused(Family family, Pool pool, int eighthsIn) {
        for (AddressRange range : pool.offeredOf(family)) {
            BigInteger offset =
                    range.size().multiply(BigInteger.valueOf(eighthsIn)).shiftRight(3);
            Ip address = ledger.firstUnusedFrom(range.first().plus(offset));
            while (range.contains(address)
                    && (pool.skips(address) || suffixOwner(address, pool).isPresent() || isLeased(address))) {
                address = ledger.firstUnusedFrom(address.plus(1));
            }
            if (range.contains(address)) {
                return Optional.of(address);
            }
        }
        return Optional.empty();
    }

    private boolean isLeased(Ip address) {
        return view.pools().leases().boundTo(address).isPresent();
    }

    private Result exactly(Ip address) {
        if (Suffixes.isSuffix(address)) {
            return view.pools()
                    .usable()
                    .filter(pool -> pool.lan().hasSuffixOf(address))
                    .findFirst()
                    .map(Search::noPrefix)
                    .orElseGet(
                            () -> refuse(
                                    Reason.AddressOutsidePools,
                                    address
                                            + " is among no valid pool's ipv6Suffixes. Add it to them, or ask for another address."));
        }
        Optional<NonHost> nonHost = ledger.nonHost(address).filter(NonHost::certain);
        if (nonHost.isPresent()) {
            return new NotFound(unusable(nonHost.get()));
        }
        Pool pool = view.pools().covering(address).orElse(null);
        if (pool == null) {
            return view.pools().all().stream()
                    .filter(invalid -> invalid.covers(address))
                    .findFirst()
                    .map(Search::invalid)
                    .orElseGet(() -> refuse(
                            Reason.AddressOutsidePools,
                            address + " is in no valid IPAddressPool. Add it to one, or ask for another address."));
        }
        if (request.pool() != null && !request.pool().equals(pool.name())) {
            return new NotFound(pinnedOutside(address, request.pool()));
        }
        if (pool.skips(address)) {
            return refuse(
                    Reason.AddressOutsidePools,
                    "Pool %s leaves out %s because of avoidBuggyIPs. Ask for another address."
                            .formatted(pool.name(), address));
        }
        if (!admitted(pool)) {
            return notAllowed(pool);
        }
        return occupant(address, pool).<Result>map(NotFound::new).orElse(new Found(address, pool));
    }

    static Refusal pinnedOutside(Ip address, String pool) {
        return new Refusal(
                Reason.AddressOutsidePools,
                "The Service is pinned to %s by %s or spec.loadBalancerIP, and that is not in pool %s, which it also asks for. Remove one of the two requests."
                        .formatted(address, Names.ADDRESSES, Text.quote(pool)));
    }

    static Refusal unusable(NonHost nonHost) {
        return nonHost.certain()
                ? new Refusal(
                        Reason.InvalidAddress,
                        "%s, so a Service cannot be reached there. Ask for another address with the annotation %s."
                                .formatted(nonHost.describe(), Names.ADDRESSES))
                : new Refusal(
                        Reason.AwaitingSpeaker,
                        nonHost.describe() + ". If this lasts, check the pods of the fairlead-speaker DaemonSet.");
    }

    private Optional<Refusal> occupant(Ip address, Pool pool) {
        Optional<String> node = ledger.nodeAt(address);
        if (node.isPresent()) {
            return Optional.of(new Refusal(
                    Reason.AddressInUse,
                    "%s is node %s's own address. Ask for another address.".formatted(address, node.get())));
        }
        Optional<Claim> claim = ledger.claim(address);
        Optional<NonHost> nonHost = ledger.nonHost(address).filter(each -> each.certain() || claim.isEmpty());
        if (nonHost.isPresent()) {
            return nonHost.map(Search::unusable);
        }
        if (claim.isPresent()) {
            return Sharing.obstacleToJoining(claim.get(), member, pool);
        }
        Optional<Use> use = ledger.usesOf(address).stream()
                .filter(each -> !each.service().equals(member.key()) || each.field() == Use.Field.clusterIPs)
                .findFirst();
        if (use.isPresent()) {
            return Optional.of(new Refusal(
                    Reason.AddressInUse, use.get().describe() + ". Ask for another address, or change that Service."));
        }
        return ledger.servicesShowing(address).stream()
                .filter(service -> !service.equals(member.key()))
                .findFirst()
                .or(() -> suffixOwner(address, pool))
                .or(() -> view.pools()
                        .leases()
                        .boundTo(address)
                        .map(lease -> lease.owner().service())
                        .filter(service -> !service.equals(member.key())))
                .map(service -> Sharing.inUse(address, service))
                .or(() -> reservedForAnother(address)
                        .map(owner -> new Refusal(Reason.AddressReserved, Reservations.describe(address, owner))));
    }

    /** Says what has the pools' addresses, where that is anything but a Service that was given one. */
    private String unusualOccupant(Family family, List<Pool> tried) {
        return tried.stream()
                .flatMap(pool -> pool.offeredOf(family).stream())
                .flatMap(range -> Stream.concat(
                        ledger.takenIn(range).stream(),
                        ledger.reservations().stream()
                                .map(Claim::address)
                                .filter(range::contains)
                                .sorted()))
                .filter(address -> ledger.claim(address).isEmpty())
                .flatMap(address -> ledger
                        .nodeAt(address)
                        .map(node -> "%s is node %s's own address.".formatted(address, node))
                        .or(() -> ledger.nonHost(address).map(nonHost -> nonHost.describe() + "."))
                        .or(() -> ledger.usesOf(address).stream().findFirst().map(use -> use.describe() + "."))
                        .or(() -> reservedForAnother(address).map(owner -> Reservations.describe(address, owner)))
                        .stream())
                .findFirst()
                .map(" "::concat)
                .orElse("");
    }

    private NotFound whyNone(Family family, List<Pool> tried) {
        Pools pools = view.pools();
        Optional<Pool> atItsLimit = tried.stream()
                .filter(pool -> family == Family.IPv4 && pool.leases())
                .findFirst();
        if (atItsLimit.isPresent()) {
            return refuse(
                    Reason.LeaseLimitReached,
                    "Pool %s holds as many DHCP leases as it may. Raise its dhcp.maxLeases if the LAN has room, or delete a Service that no longer needs its address."
                            .formatted(atItsLimit.get().name()));
        }
        if (!tried.isEmpty()
                && tried.stream().allMatch(pool -> pool.rangesOf(family).isEmpty())) {
            return noPrefix(tried.getFirst());
        }
        if (!tried.isEmpty()) {
            boolean anyGiven = tried.stream()
                    .flatMap(pool -> pool.rangesOf(family).stream())
                    .flatMap(range -> ledger.takenIn(range).stream())
                    .anyMatch(address -> ledger.claim(address).isPresent());
            return refuse(
                    Reason.PoolExhausted,
                    "No %s address is free in pool %s.%s Add a range to spec.%s%s."
                            .formatted(
                                    family,
                                    tried.stream().map(Pool::name).collect(joining(" or ")),
                                    unusualOccupant(family, tried),
                                    family == Family.IPv6
                                                    && !tried.getFirst()
                                                            .lan()
                                                            .suffixes()
                                                            .isEmpty()
                                            ? "ipv6Suffixes"
                                            : "addresses",
                                    anyGiven ? ", or delete a Service that no longer needs its address" : ""));
        }
        if (request.pool() != null) {
            return whyNotNamed(request.pool(), family);
        }
        if (pools.all().isEmpty()) {
            return refuse(
                    Reason.NoPool,
                    "There is no IPAddressPool to take an address from. Apply one with a free range of the nodes' LAN; \"fairlead init\" proposes one.");
        }
        List<Pool> open = pools.all().stream()
                .filter(pool -> pool.autoAssign() && admitted(pool))
                .toList();
        if (open.isEmpty()) {
            return refuse(
                    Reason.NoPool,
                    "Every pool has autoAssign false or a serviceAllocation that leaves this Service out. Name a pool with the annotation %s, or add one."
                            .formatted(Names.POOL));
        }
        return open.stream()
                .filter(pool -> pool.fault() != null)
                .findFirst()
                .map(Search::invalid)
                .orElseGet(() -> refuse(
                        Reason.FamilyUnavailable,
                        "No pool open to this Service has %s addresses. Add an %s range to one, or change the Service's ipFamilies."
                                .formatted(family, family)));
    }

    private NotFound whyNotNamed(String name, Family family) {
        Pool pool = view.pools().named(name).orElse(null);
        if (pool == null) {
            return refuse(
                    Reason.PoolNotFound,
                    "There is no IPAddressPool named %s. Create it, or correct the annotation %s."
                            .formatted(Text.quote(name), Names.POOL));
        }
        if (pool.fault() != null) {
            return invalid(pool);
        }
        return admitted(pool)
                ? refuse(
                        Reason.FamilyUnavailable,
                        "Pool %s has no %s addresses. Add a range to it, or change the Service's ipFamilies."
                                .formatted(name, family))
                : notAllowed(pool);
    }

    private static NotFound noPrefix(Pool pool) {
        return refuse(
                Reason.NoIpv6Prefix, "Pool %s has no IPv6 address. %s".formatted(pool.name(), Prefixes.NONE_HELD));
    }

    private static NotFound invalid(Pool pool) {
        return refuse(
                Reason.PoolInvalid,
                "Pool %s is invalid: %s"
                        .formatted(pool.name(), requireNonNull(pool.fault()).message()));
    }

    private static NotFound notAllowed(Pool pool) {
        return refuse(
                Reason.PoolNotAllowed,
                "Pool %s's serviceAllocation leaves this Service out. Widen it, or ask for another pool or address."
                        .formatted(pool.name()));
    }
}
