package io.fairlead.operator.lease;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.DHCPLease;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.kube.client.Writes;
import io.fairlead.operator.cluster.ClusterCache;
import io.fairlead.operator.cluster.ClusterView;
import io.fairlead.operator.cluster.LanLease;
import io.fairlead.operator.cluster.LeaseCache;
import io.fairlead.operator.cluster.ServiceFacts;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes each DHCPLease as {@link LeasePlan} has it. One thread does them all, which makes a pool's limit exact. */
public record LeaseReconciler(KubernetesClient client, ClusterCache cluster) {
    private static final Logger LOG = LoggerFactory.getLogger(LeaseReconciler.class);

    /** Takes namespace/name. */
    public void reconcile(String service) {
        Optional<ServiceFacts> served = cluster.ledger.service(service).filter(ServiceFacts::served);
        Optional<LeaseCache.Decision> decision = served.flatMap(facts ->
                cluster.leases.decisionOn(service).filter(last -> last.uid().equals(facts.uid())));
        if (served.isPresent() && decision.isEmpty()) {
            return;
        }
        ClusterView view = cluster.view();
        LeasePlan plan = new LeasePlan(decision.map(LeaseCache.Decision::wish).orElse(null), cluster.ledger, view);
        view.pools()
                .leases()
                .ofService(service)
                .ifPresentOrElse(
                        lease -> plan.update(lease)
                                .ifPresentOrElse(
                                        spec -> update(lease, spec, plan.audience(spec, lease)), () -> delete(lease)),
                        () -> plan.create().ifPresent(spec -> create(service, spec, plan.audience(spec, null))));
    }

    private static DHCPLease resource(String service, DhcpLeaseSpec spec, Map<String, String> audience) {
        DHCPLease resource = new DHCPLease();
        resource.getMetadata().setName(LanLease.nameFor(service));
        resource.getMetadata().setLabels(audience);
        resource.setSpec(spec);
        return resource;
    }

    private void create(String service, DhcpLeaseSpec spec, Map<String, String> audience) {
        Writes.unlessStale(
                        () -> client.resource(resource(service, spec, audience)).create())
                .ifPresent(created -> {
                    LOG.info("{}: asking for a lease as {}", service, spec.mac());
                    cluster.leases.changed(created);
                });
    }

    private void update(LanLease lease, DhcpLeaseSpec spec, Map<String, String> audience) {
        if (!spec.equals(lease.spec()) || !audience.equals(lease.audience())) {
            DHCPLease changed = resource(lease.owner().service(), spec, audience);
            changed.getMetadata().setResourceVersion(lease.version());
            Writes.replace(client, changed);
        }
    }

    private void delete(LanLease lease) {
        var named = client.resources(DHCPLease.class)
                .withName(LanLease.nameFor(lease.owner().service()));
        DHCPLease stored = lease.spec().release() ? null : named.get();
        if (stored != null && !stored.getFinalizers().isEmpty()) {
            // Or its node would go on asking for as long as the finalizer keeps it. The change brings it here again.
            update(lease, lease.spec().released(), lease.audience());
        } else {
            Writes.unlessStale(() -> named.lockResourceVersion(lease.version()).delete());
        }
    }

    public void deleteSurvey(String name) {
        client.resources(DHCPLease.class).withName(name).delete();
    }
}
