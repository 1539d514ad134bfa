package io.fairlead.operator;

import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.claim.MoveCause;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;

/** Whether each Service works, where each address is, and how often addresses have moved. */
final class ClusterMetrics {
    private final Counter moves;

    ClusterMetrics(PrometheusRegistry registry, ClusterCache cluster) {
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
                .callback(gauge -> cluster.judgeServices((service, fault) -> {
                    String[] names = service.split("/", 2);
                    gauge.call(fault.isEmpty() ? 1 : 0, names[0], names[1], fault.orElse(""));
                }))
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_address_holder")
                .help("1 for the node that answers for an address")
                .labelNames("address", "pool", "holder")
                .callback(gauge -> {
                    for (Claim claim : cluster.ledger.claims()) {
                        String holder = claim.spec()
                                .placement()
                                .announcers(claim.status())
                                .holder();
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
}
