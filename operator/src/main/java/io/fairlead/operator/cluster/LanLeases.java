package io.fairlead.operator.cluster;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every DHCP lease, whether or not its pool still exists. */
public record LanLeases(Map<String, LanLease> byKey, Map<Ip, LanLease> byBoundAddress) {
    public static final LanLeases NONE = of(List.of());

    public static LanLeases of(Collection<LanLease> leases) {
        Map<String, LanLease> byKey = new TreeMap<>();
        Map<Ip, LanLease> byAddress = new HashMap<>();
        for (LanLease lease : leases) {
            byKey.put(lease.key(), lease);
            lease.bound().ifPresent(address -> byAddress.put(address, lease));
        }
        return new LanLeases(byKey, byAddress);
    }

    public Optional<LanLease> withKey(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    public Optional<LanLease> boundTo(Ip address) {
        return Optional.ofNullable(byBoundAddress.get(address));
    }

    public List<LanLease> inPool(String pool) {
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
    public Optional<Claim> claimOf(LanLease lease, Ledger ledger) {
        return Optional.ofNullable(lease.granted())
                .filter(address -> boundTo(address).orElse(lease).equals(lease))
                .flatMap(ledger::claim);
    }
}
