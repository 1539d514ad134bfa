package io.fairlead.provider;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.kube.readers.Services;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Counts by reason and never by Service, so that the number of series stays small. */
final class ServiceMetrics {
    private final Counter failures;

    ServiceMetrics(PrometheusRegistry registry, Supplier<Stream<Service>> services) {
        failures = Counter.builder()
                .name("fairlead_reconcile_failures_total")
                .help("Attempts to serve or clean up a Service that failed and will be repeated")
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_service_conditions")
                .help("Services that have this condition")
                .labelNames("type", "status", "reason")
                .callback(gauge -> services.get()
                        .flatMap(service -> Services.conditions(service).stream())
                        .filter(each -> Names.isOwnCondition(each.getType()))
                        .collect(groupingBy(
                                each -> List.of(each.getType(), each.getStatus(), each.getReason()), counting()))
                        .forEach((labels, count) -> gauge.call(count.doubleValue(), labels.toArray(String[]::new))))
                .register(registry);
    }

    void failed() {
        failures.inc();
    }
}
