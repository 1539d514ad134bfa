package io.fairlead.operator.dhcp.facts;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.operator.claims.Ledger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Every DHCP lease, whether or not its pool still exists.
 *
 * @param byGranted those that have, or last had, each address
 */
public record DhcpLeases(NavigableMap<String, DhcpLeaseFacts> byKey, Map<Ip, List<DhcpLeaseFacts>> byGranted) {
    public static final DhcpLeases NONE = of(List.of());

    public static DhcpLeases of(Collection<DhcpLeaseFacts> leases) {
        NavigableMap<String, DhcpLeaseFacts> byKey = new TreeMap<>();
        leases.forEach(lease -> byKey.put(lease.key(), lease));
        Map<Ip, List<DhcpLeaseFacts>> byGranted = new HashMap<>();
        for (DhcpLeaseFacts lease : byKey.values()) {
            if (lease.granted() != null) {
                byGranted
                        .computeIfAbsent(lease.granted(), _ -> new ArrayList<>(1))
                        .add(lease);
            }
        }
        return new DhcpLeases(byKey, byGranted);
    }

    public List<DhcpLeaseFacts> granted(Ip address) {
        return byGranted.getOrDefault(address, List.of());
    }

    /** The keys of the leases that were made for the Service. */
    public Stream<String> keysOwnedBy(String service) {
        // A slash is the character after the dot.
        return byKey.subMap(service, service + "/").keySet().stream()
                .filter(key -> DhcpLeaseFacts.serviceOf(key).equals(service));
    }

    public Optional<DhcpLeaseFacts> withKey(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    public Optional<DhcpLeaseFacts> boundTo(Ip address) {
        return granted(address).reversed().stream()
                .filter(lease -> lease.bound().isPresent())
                .findFirst();
    }

    public List<DhcpLeaseFacts> inPool(String pool) {
        return byKey.values().stream()
                .filter(lease -> lease.owner().pool().equals(pool))
                .toList();
    }

    /** Whether a lease other than the one with this key has the MAC. */
    public boolean isTaken(Mac mac, String key) {
        String text = mac.toString();
        return byKey.values().stream()
                .anyMatch(
                        lease -> lease.spec().mac().equals(text) && !lease.key().equals(key));
    }

    /** The claim of the lease's last address, unless the server has since given that to another. */
    public Optional<Claim> claimOf(DhcpLeaseFacts lease, Ledger ledger) {
        return Optional.ofNullable(lease.granted())
                .filter(address -> boundTo(address).orElse(lease).equals(lease))
                .flatMap(ledger::claim);
    }
}
