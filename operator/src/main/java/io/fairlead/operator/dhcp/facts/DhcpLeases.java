package io.fairlead.operator.dhcp.facts;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.operator.claims.Ledger;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Every DHCP lease, whether or not its pool still exists. */
public record DhcpLeases(Map<String, DhcpLeaseFacts> byKey, Map<Ip, DhcpLeaseFacts> byBoundAddress) {
    public static final DhcpLeases NONE = of(List.of());

    public static DhcpLeases of(Collection<DhcpLeaseFacts> leases) {
        Map<String, DhcpLeaseFacts> byKey = new TreeMap<>();
        Map<Ip, DhcpLeaseFacts> byAddress = new HashMap<>();
        for (DhcpLeaseFacts lease : leases) {
            byKey.put(lease.key(), lease);
            lease.bound().ifPresent(address -> byAddress.put(address, lease));
        }
        return new DhcpLeases(byKey, byAddress);
    }

    public Optional<DhcpLeaseFacts> withKey(String key) {
        return Optional.ofNullable(byKey.get(key));
    }

    public Optional<DhcpLeaseFacts> boundTo(Ip address) {
        return Optional.ofNullable(byBoundAddress.get(address));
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
