package io.fairlead.operator.dhcp;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.kube.client.Writes;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.dhcp.facts.DhcpLeaseFacts;
import io.fairlead.operator.placement.ClusterView;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each DHCPLease as {@link DhcpLeasePlan} has it. One thread does them all, which makes a pool's limit exact. */
public record DhcpLeaseReconciler(
        KubernetesClient client, DhcpLeaseCache leases, Ledger ledger, Supplier<ClusterView> views) {
    private static final Logger LOG = LoggerFactory.getLogger(DhcpLeaseReconciler.class);

    public void reconcile(String key) {
        if (leases.awaitsDecision(key, ledger)) {
            return;
        }
        ClusterView view = views.get();
        DhcpLeasePlan plan = new DhcpLeasePlan(key, leases.wishesFor(key, ledger), ledger, view);
        DhcpLeaseFacts lease = view.pools().leases().withKey(key).orElse(null);
        Optional<DhcpLeaseSpec> spec = lease == null ? Optional.empty() : plan.update(lease);
        if (lease != null && spec.isPresent()) {
            update(lease, spec.get(), plan.audience(spec.get(), lease));
        } else if (lease == null || delete(lease)) {
            // At once after a deletion, while the Services' wishes still name the old lease's MAC.
            plan.create().ifPresent(fresh -> create(key, fresh, plan.audience(fresh, null)));
        }
    }

    private static DHCPLease resource(String key, DhcpLeaseSpec spec, Map<String, String> audience) {
        DHCPLease resource = new DHCPLease();
        resource.getMetadata().setName(DhcpLeaseFacts.nameOf(key));
        resource.getMetadata().setLabels(audience);
        resource.setSpec(spec);
        return resource;
    }

    private void create(String key, DhcpLeaseSpec fresh, Map<String, String> audience) {
        Writes.unlessStale(() -> client.resource(resource(key, fresh, audience)).create())
                .ifPresent(created -> {
                    LOG.info("{}: asking for a lease as {}", key, fresh.mac());
                    leases.changed(created);
                });
    }

    private void update(DhcpLeaseFacts lease, DhcpLeaseSpec spec, Map<String, String> audience) {
        if (!spec.equals(lease.spec()) || !audience.equals(lease.audience())) {
            DHCPLease changed = resource(lease.key(), spec, audience);
            changed.getMetadata().setResourceVersion(lease.version());
            Writes.replace(client, changed);
        }
    }

    /** Returns false if it is still there, in which case a change will bring it here again. */
    private boolean delete(DhcpLeaseFacts lease) {
        var named = client.resources(DHCPLease.class).withName(DhcpLeaseFacts.nameOf(lease.key()));
        DHCPLease stored = lease.spec().release() ? null : named.get();
        if (stored != null && !stored.getFinalizers().isEmpty()) {
            // Or its node would go on asking for as long as the finalizer keeps it.
            update(lease, lease.spec().released(), lease.audience());
            return false;
        }
        return Writes.unlessStale(
                        () -> named.lockResourceVersion(lease.version()).delete())
                .isPresent();
    }
}
