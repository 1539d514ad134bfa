package io.fairlead.operator.dhcp;

import io.fairlead.operator.claims.Index;
import io.fairlead.operator.dhcp.facts.DhcpWish;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lease that each Service wants, by the last decision on it. */
final class DhcpWishes {
    /** What was decided for one life of a Service. The wish is null if it wants no lease. */
    record Decision(String uid, @Nullable DhcpWish wish) {}

    private final Map<String, Decision> byService = new HashMap<>();
    private final Index<String, String> servicesByLease = new Index<>();

    synchronized Optional<Decision> of(String service) {
        return Optional.ofNullable(byService.get(service));
    }

    /** Returns the lease that the Service wanted before, if any. */
    synchronized Optional<String> set(String service, @Nullable Decision decision) {
        Optional<String> before = leaseOf(service);
        before.ifPresent(lease -> servicesByLease.set(lease, service, false));
        byService.compute(service, (_, _) -> decision);
        leaseOf(service).ifPresent(lease -> servicesByLease.set(lease, service, true));
        return before;
    }

    /** Forgets one life of a Service, and returns the lease that was wanted under its name. */
    synchronized Optional<String> forget(String service, String uid) {
        return set(service, of(service).filter(last -> !last.uid.equals(uid)).orElse(null));
    }

    private Optional<String> leaseOf(String service) {
        return of(service).map(Decision::wish).map(DhcpWish::lease);
    }

    synchronized List<Decision> wanting(String lease) {
        return servicesByLease.get(lease).stream()
                .flatMap(service -> of(service).stream())
                .toList();
    }

    synchronized Set<String> leases() {
        return servicesByLease.keys();
    }
}
