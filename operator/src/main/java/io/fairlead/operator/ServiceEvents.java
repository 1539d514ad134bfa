package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.kube.readers.Services;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.claims.ServiceReader;
import io.fairlead.operator.dhcp.DhcpLeaseCache;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.shadow.ShadowCache;
import java.util.List;

/** Hands each change of a Service to the caches that keep it, and wakes what depends on it. */
record ServiceEvents(
        ServiceReader reader,
        Ledger ledger,
        ShadowCache shadows,
        DhcpLeaseCache leases,
        ClusterMetrics metrics,
        Wakeups wakeups) {

    void changed(Service service) {
        String key = Services.key(service);
        shadows.changed(service).ifPresentOrElse(wakeups::shadowChanged, () -> {
            boolean served = reader.isServed(service);
            metrics.serviceChanged(key, served ? service : null);
            ledger.observeUses(key, reader.uses(service));
            ledger.observeService(key, Services.isLoadBalancer(service) ? reader.facts(service) : null);
            if (!served) {
                leases.departed(key, service.getMetadata().getUid());
            }
            wakeups.serviceChanged(key);
        });
    }

    void deleted(Service service) {
        String key = Services.key(service);
        metrics.serviceChanged(key, null);
        ledger.observeService(key, null);
        ledger.observeUses(key, List.of());
        leases.departed(key, service.getMetadata().getUid());
        shadows.deleted(service).ifPresent(wakeups::shadowChanged);
        wakeups.serviceChanged(key);
    }
}
