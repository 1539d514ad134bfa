package io.fairlead.operator.allocation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.pools.AddressSource;
import io.fairlead.operator.pools.Inquiry;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.PrefixSource;
import io.fairlead.operator.request.Refusal;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Words why one Service gets no new address in one family.
 *
 * @param admitted whether a pool's serviceAllocation lets the Service in
 */
record NoAddress(Inquiry inquiry, Family family, Predicate<Pool> admitted) {
    /** Returns why the Service cannot have the address that it asks for, or empty if it can. */
    Optional<Refusal> notThis(Ip address) {
        return PrefixSource.whyUnresolved(address, inquiry.pools())
                .or(() -> inquiry.ledger().certainNonHost(address).map(Refusal::unusable))
                .or(() -> inquiry.pools()
                        .covering(address)
                        .map(pool -> notFrom(pool, address))
                        .orElseGet(() -> Optional.of(outsideThePools(address))));
    }

    private Refusal outsideThePools(Ip address) {
        return inquiry.pools().all().stream()
                .filter(invalid -> invalid.covers(address))
                .findFirst()
                .map(NoAddress::invalid)
                .or(() -> inquiry.ledger()
                        .nodeAt(address)
                        .map(node -> new Refusal(
                                Reason.AddressOutsidePools,
                                Refusal.ofANode(address, node).message())))
                .orElseGet(() -> new Refusal(
                        Reason.AddressOutsidePools,
                        address + " is in no valid IPAddressPool. Add it to one, or ask for another address."));
    }

    private Optional<Refusal> notFrom(Pool pool, Ip address) {
        String named = inquiry.request().pool();
        if (named != null && !named.equals(pool.name())) {
            return Optional.of(pinnedOutside(address, named));
        }
        if (pool.skips(address)) {
            return Optional.of(new Refusal(
                    Reason.AddressOutsidePools,
                    "Pool %s leaves out %s because of avoidBuggyIPs. Ask for another address."
                            .formatted(pool.name(), address)));
        }
        return admitted.test(pool) ? inquiry.occupant(address, pool) : Optional.of(notAllowed(pool));
    }

    static Refusal pinnedOutside(Ip address, String pool) {
        return new Refusal(
                Reason.AddressOutsidePools,
                "The Service is pinned to %s by %s or spec.loadBalancerIP, and that is not in pool %s, which it also asks for. Remove one of the two requests."
                        .formatted(address, Names.ADDRESSES, Text.quote(pool)));
    }

    static Refusal leftByMetalLb(Ip address) {
        return new Refusal(
                Reason.AddressOutsidePools,
                "MetalLB gave this Service %s, which is in no valid IPAddressPool. Add it to one to keep it, or remove the annotation ip-allocated-from-pool to get a new address."
                        .formatted(address));
    }

    static Refusal allAnsweredBy(String mac, String pool) {
        return new Refusal(
                Reason.AddressConflict,
                "%s answers for every address that was tried, as a router doing proxy ARP would. Turn that off, or set conflictCheck to false on pool %s."
                        .formatted(mac, pool));
    }

    static Refusal noneBut(Ip taken, String mac, String pool) {
        return new Refusal(
                Reason.AddressConflict,
                "Another machine (%s) answers for %s, and no other address is free. Move that machine, or add a range to pool %s."
                        .formatted(mac, taken, pool));
    }

    /** Returns why the pools that are open to the Service gave nothing, or why none is open. */
    Refusal inAnyOf(List<Pool> tried) {
        if (tried.isEmpty()) {
            String named = inquiry.request().pool();
            return named == null ? noOpenPool() : notInTheNamedPool(named);
        }
        return tried.stream()
                .flatMap(
                        pool -> pool.sourcesOf(family).flatMap(source -> source.whyNone(inquiry, pool, tried).stream()))
                .findFirst()
                .orElseGet(() -> exhausted(tried));
    }

    private Refusal exhausted(List<Pool> tried) {
        Ledger ledger = inquiry.ledger();
        boolean anyGiven = tried.stream()
                .flatMap(pool -> pool.rangesOf(family).stream())
                .flatMap(range -> ledger.takenIn(range).stream())
                .anyMatch(address -> ledger.claim(address).isPresent());
        AddressSource first = tried.getFirst().sourcesOf(family).findFirst().orElseThrow();
        return new Refusal(
                Reason.PoolExhausted,
                "No %s address is free in pool %s.%s Add a range to spec.%s%s."
                        .formatted(
                                family,
                                tried.stream().map(Pool::name).collect(joining(" or ")),
                                unusualOccupant(tried, ledger),
                                first.field(),
                                anyGiven ? ", or delete a Service that no longer needs its address" : ""));
    }

    /** Says what has the pools' addresses, where that is anything but a Service that was given one. */
    private String unusualOccupant(List<Pool> tried, Ledger ledger) {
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
                        .map(node ->
                                "%s is node %s's own address. %s".formatted(address, node, Refusal.USE_NODE_ADDRESSES))
                        .or(() -> ledger.nonHost(address).map(nonHost -> nonHost.describe() + "."))
                        .or(() -> ledger.usesOf(address).stream().findFirst().map(use -> use.describe() + "."))
                        .or(() -> inquiry.reservation(address).map(Refusal::message))
                        .stream())
                .findFirst()
                .map(" "::concat)
                .orElse("");
    }

    private Refusal noOpenPool() {
        if (inquiry.pools().all().isEmpty()) {
            return new Refusal(
                    Reason.NoPool,
                    "There is no IPAddressPool to take an address from. Apply one with a free range of the nodes' LAN; \"fairlead init\" proposes one.");
        }
        List<Pool> open = inquiry.pools().all().stream()
                .filter(pool -> pool.autoAssign() && admitted.test(pool))
                .toList();
        if (open.isEmpty()) {
            return new Refusal(
                    Reason.NoPool,
                    "Every pool has autoAssign false or a serviceAllocation that leaves this Service out. Name a pool with the annotation %s, or add one."
                            .formatted(Names.POOL));
        }
        return open.stream()
                .filter(pool -> pool.fault() != null)
                .findFirst()
                .map(NoAddress::invalid)
                .orElseGet(() -> new Refusal(
                        Reason.FamilyUnavailable,
                        "No pool open to this Service has %s addresses. Add an %s range to one, or change the Service's ipFamilies."
                                .formatted(family, family)));
    }

    private Refusal notInTheNamedPool(String name) {
        Pool pool = inquiry.pools().named(name).orElse(null);
        if (pool == null) {
            return new Refusal(
                    Reason.PoolNotFound,
                    "There is no IPAddressPool named %s. Create it, or correct the annotation %s."
                            .formatted(Text.quote(name), Names.POOL));
        }
        if (pool.fault() != null) {
            return invalid(pool);
        }
        return admitted.test(pool)
                ? new Refusal(
                        Reason.FamilyUnavailable,
                        "Pool %s has no %s addresses. Add a range to it, or change the Service's ipFamilies."
                                .formatted(name, family))
                : notAllowed(pool);
    }

    private static Refusal invalid(Pool pool) {
        return new Refusal(
                Reason.PoolInvalid,
                "Pool %s is invalid: %s"
                        .formatted(pool.name(), requireNonNull(pool.fault()).message()));
    }

    private static Refusal notAllowed(Pool pool) {
        return new Refusal(
                Reason.PoolNotAllowed,
                "Pool %s's serviceAllocation leaves this Service out. Widen it, or ask for another pool or address."
                        .formatted(pool.name()));
    }
}
