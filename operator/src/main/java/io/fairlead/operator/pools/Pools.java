package io.fairlead.operator.pools;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.dhcp.facts.DhcpLeases;
import io.fairlead.operator.request.Refusal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every pool, in the order that they are tried. */
public record Pools(List<Pool> all, DhcpLeases leases) {
    public static final Pools NONE = new Pools(List.of(), DhcpLeases.NONE);

    /** Of two pools that overlap, the one that comes first in {@code bySeniority} stays usable. */
    public static Pools of(List<Pool> bySeniority) {
        return of(bySeniority, DhcpLeases.NONE);
    }

    public static Pools of(List<Pool> bySeniority, DhcpLeases leases) {
        List<Pool> checked = new ArrayList<>();
        for (Pool pool : bySeniority) {
            checked.add(checked.stream()
                    .filter(senior -> senior.fault() == null)
                    .flatMap(senior -> overlap(pool, senior))
                    .findFirst()
                    .map(pool::withFault)
                    .orElse(pool));
        }
        checked.sort(Comparator.comparingLong(Pool::rank).thenComparing(Pool::name));
        return new Pools(List.copyOf(checked), leases);
    }

    private static Stream<Refusal> overlap(Pool pool, Pool senior) {
        return pool.ranges().stream()
                .flatMap(range -> senior.ranges().stream()
                        .filter(range::overlaps)
                        .map(other -> new Refusal(
                                Reason.Overlap,
                                "%s overlaps %s of pool %s. Remove the common addresses from one of the two."
                                        .formatted(range, other, senior.name()))));
    }

    public Stream<Pool> usable() {
        return all.stream().filter(pool -> pool.fault() == null);
    }

    public Optional<Pool> named(String name) {
        return all.stream().filter(pool -> pool.name().equals(name)).findFirst();
    }

    /** Empty if there is no such pool, or it does not give the nodes' own addresses. */
    Optional<NodeSource> nodeSourceOf(String name) {
        return named(name).flatMap(pool -> pool.source(NodeSource.class));
    }

    public Optional<Pool> covering(Ip address) {
        return usable().filter(pool -> pool.provides(address))
                .findFirst()
                .or(() -> usable().filter(pool -> pool.covers(address)).findFirst());
    }

    public Optional<Pool> withInRange(Ip address) {
        return usable().filter(pool -> pool.hasInRange(address)).findFirst();
    }

    /** Those that were written, and for each pool that none of them selects, one that stands for its dhcp.interface. */
    public List<AdvertisementSpec> withImplied(List<AdvertisementSpec> written) {
        Stream<AdvertisementSpec> implied = all.stream()
                .filter(pool -> written.stream().noneMatch(each -> each.selects(pool.name(), pool.labels())))
                .flatMap(pool -> pool.dhcpInterface().stream().map(name -> onInterface(pool.name(), name)));
        return Stream.concat(written.stream(), implied).toList();
    }

    private static AdvertisementSpec onInterface(String pool, String name) {
        return new AdvertisementSpec(List.of(pool), List.of(), List.of(), List.of(name), List.of(), List.of(), null);
    }
}
