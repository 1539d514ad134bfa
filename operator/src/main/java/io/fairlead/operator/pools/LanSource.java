package io.fairlead.operator.pools;

import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Suffixes;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a pool takes from the LAN, beside its fixed ranges.
 *
 * @param suffixes its ipv6Suffixes
 * @param leases its DHCP leases
 * @param clusterUid what the leases' MACs derive from, unless the pool says otherwise
 */
public record LanSource(List<AddressRange> suffixes, Prefixes prefixes, List<DhcpLeaseFacts> leases, String clusterUid) {
    static final LanSource NONE = new LanSource(List.of(), Prefixes.NONE, List.of(), "");

    /** The suffixes within the current prefix. */
    List<AddressRange> ranges() {
        return Stream.ofNullable(prefixes.current())
                .flatMap(prefix -> suffixes.stream().map(range -> Suffixes.within(prefix, range)))
                .toList();
    }

    public boolean hasSuffixOf(Ip address) {
        return suffixes.stream().anyMatch(range -> range.contains(Suffixes.of(address)));
    }

    /** Whether the address is under a prefix that has been replaced, and that some node still holds. */
    public boolean isFading(Ip address) {
        return hasSuffixOf(address)
                && prefixes.held().stream()
                        .anyMatch(prefix -> prefix.contains(address) && !prefix.equals(prefixes.current()));
    }

    /** The address with the same suffix in the current prefix. */
    public Optional<Ip> currentFormOf(Ip address) {
        return Optional.ofNullable(prefixes.current())
                .filter(_ -> hasSuffixOf(address))
                .map(prefix -> Suffixes.within(prefix, address));
    }

    public boolean hasLeased(Ip address) {
        return leases.stream().anyMatch(lease -> lease.bound().equals(Optional.of(address)));
    }
}
