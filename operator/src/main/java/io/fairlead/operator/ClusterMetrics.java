package io.fairlead.operator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.health.AddressFacts;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.cluster.health.ServiceHealth;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.claim.MoveCause;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.endpoints.EndpointCache;
import io.fairlead.operator.nodes.NodeCache;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Whether each Service works, where each address is, and how often addresses have moved. */
final class ClusterMetrics {
    private final Counter moves;

    private final Map<String, ServiceHealth> health = new ConcurrentHashMap<>();

    ClusterMetrics(PrometheusRegistry registry, Ledger ledger, EndpointCache endpoints, NodeCache nodes) {
        moves = Counter.builder()
                .name("fairlead_address_moves_total")
                .help("Times that an address changed its node")
                .labelNames("cause")
                .register(registry);
        // Prometheus sees no increase in a series that begins at 1.
        for (MoveCause cause : MoveCause.values()) {
            moves.initLabelValues(cause.name());
        }
        GaugeWithCallback.builder()
                .name("fairlead_service_healthy")
                .help("1 for a Service with no known fault, and otherwise 0 with the reason")
                .labelNames("namespace", "name", "reason")
                .callback(gauge -> health.forEach((service, its) -> {
                    List<AddressHealth> addresses = ledger.claimsOf(service).stream()
                            .map(claim -> AddressFacts.observed(
                                    claim, nodes.snapshot().nodes()))
                            .map(AddressHealth::of)
                            .toList();
                    Optional<String> fault = its.fault(addresses, endpoints.servedPorts(service));
                    String[] names = service.split("/", 2);
                    gauge.call(fault.isEmpty() ? 1 : 0, names[0], names[1], fault.orElse(""));
                }))
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_address_holder")
                .help("1 for the node that answers for an address")
                .labelNames("address", "pool", "holder")
                .callback(gauge -> {
                    for (Claim claim : ledger.claims()) {
                        String holder = claim.holder();
                        if (holder != null) {
                            gauge.call(
                                    1, claim.address().toString(), claim.spec().pool(), holder);
                        }
                    }
                })
                .register(registry);
    }

    void moved(MoveCause cause) {
        moves.labelValues(cause.name()).inc();
    }

    /** Takes a Service by its namespace/name, or null if it is gone or takes no address from the pools. */
    void serviceChanged(String key, @Nullable Service served) {
        health.compute(key, (_, _) -> served == null ? null : healthOf(served));
    }

    private static ServiceHealth healthOf(Service service) {
        return ServiceHealth.of(
                Services.findings(service),
                !Services.ingress(service).isEmpty(),
                service.getSpec().getPorts().stream()
                        .map(port -> requireNonNullElse(port.getName(), ""))
                        .toList());
    }
}
