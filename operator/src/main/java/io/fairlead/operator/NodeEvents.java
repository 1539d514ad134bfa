package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.jobs.Wakeups;
import io.fairlead.operator.nodes.ListeningClock;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.nodes.NodeChanges;
import io.fairlead.operator.shadow.BalancerCache;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Hands what changes on the nodes to the caches that keep it: Speakers, the roles' Leases, and where pods run.
 *
 * @param nodesChanged takes what is new for placement to consider
 * @param serveBalanced runs when the balancers confirm something else than before
 */
record NodeEvents(
        NodeCache nodes,
        HostWatch hosts,
        ListeningClock clock,
        EndpointCache endpoints,
        BalancerCache balancers,
        Wakeups wakeups,
        BooleanSupplier caughtUp,
        Consumer<NodeChanges> nodesChanged,
        Runnable serveBalanced) {
    private static final int FEW_NODES = 50;

    void watch(Watches watches, KubernetesClient client, String namespace) {
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inAnyNamespace().withLabel(SliceEntry.SERVICE_LABEL),
                slice -> endpoints.changed(slice, clock.nowMs()).ifPresent(this::endpointsChanged),
                slice -> endpoints.deleted(slice, clock.nowMs()).ifPresent(this::endpointsChanged));
        watches.add(Speaker.class, thenJudge(this::speakerChanged), thenJudge(nodes::speakerDeleted));
        watches.add(
                Lease.class, client.leases().inNamespace(namespace), this::leaseChanged, thenJudge(this::leaseDeleted));
    }

    private void speakerChanged(Speaker speaker) {
        nodes.speakerChanged(speaker);
        hosts.cache.speakerChanged(speaker);
    }

    /** Call it before a Service is decided on. One that shows the nodes' addresses must never be judged by no nodes at all. */
    void ensureHosts() {
        hosts.ensureStarted(nodes.snapshot().nodes(), clock.nowMs());
    }

    private void leaseChanged(Lease lease) {
        String name = lease.getMetadata().getName();
        if (name.equals(Names.OPERATOR_LEASE)) {
            clock.heard();
        } else if (name.startsWith(Names.BALANCER_LEASE_PREFIX)) {
            balancers.changed(lease, clock.nowMs());
            refreshBalancers();
        } else if (name.startsWith(Speaker.LEASE_PREFIX) && nodes.leaseChanged(lease)) {
            judge();
        }
    }

    private void leaseDeleted(Lease lease) {
        String name = lease.getMetadata().getName();
        if (name.startsWith(Speaker.LEASE_PREFIX)) {
            nodes.leaseDeleted(lease);
        } else if (name.startsWith(Names.BALANCER_LEASE_PREFIX)) {
            balancers.deleted(lease);
        }
    }

    private void endpointsChanged(String service) {
        endpoints.originOf(service).ifPresent(wakeups::shadowChanged);
        wakeups.endpointsChanged(service, nodes.snapshot().anyFrozenRules());
    }

    private <T> Consumer<T> thenJudge(Consumer<T> change) {
        return change.andThen(_ -> judge());
    }

    /** Judging many nodes for each of their events would put the watches behind, so that is left to the next regular refresh. */
    void judge() {
        if (!caughtUp.getAsBoolean() || nodes.snapshot().nodes().size() <= FEW_NODES) {
            refresh();
        }
    }

    /** Judges the nodes and the balancers. Call it often, since Leases run out and reports fall overdue with no event. */
    void refresh() {
        nodes.refresh().ifPresent(nodesChanged);
        hosts.refresh(nodes.snapshot().nodes(), clock.nowMs());
        refreshBalancers();
        wakeups.ledgerChanged();
    }

    private void refreshBalancers() {
        endpoints.endGrace(clock.nowMs()).forEach(this::endpointsChanged);
        if (balancers.refresh(clock.nowMs())) {
            serveBalanced.run();
        }
    }
}
