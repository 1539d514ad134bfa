package io.fairlead.proxy;

import io.fairlead.proxy.schedule.PodReport;
import io.fairlead.proxy.schedule.ServiceReport;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Locale;

/** The engine's reports as Prometheus metrics. They are read at each scrape, so a series ends with its Service or pod. */
public final class BalancerMetrics implements MultiCollector {
    private static final String PREFIX = "fairlead_balancer_";

    private final Balancer balancer;

    public BalancerMetrics(Balancer balancer) {
        this.balancer = balancer;
    }

    @Override
    public MetricSnapshots collect() {
        var open = gauge("open_connections", "Client connections, HTTP/2 streams and UDP flows");
        var queued = gauge("queued", "Connections or requests that wait for a pod");
        var rejected = counter("refused", "Connections or requests that were not served, by reason");
        var active = gauge("pod_active", "Connections or requests that a pod has now");
        var reachable = gauge("pod_reachable", "0 while a pod is being skipped");
        var served = counter("pod_served", "Connections or requests given to a pod");
        var failed = counter("pod_failed_connects", "Attempts to reach a pod that failed");
        for (ServiceReport service : balancer.report()) {
            Labels ofService = Labels.of("service", service.name());
            add(open, ofService, service.open());
            add(queued, ofService, service.queued());
            service.rejected()
                    .forEach((why, count) ->
                            add(rejected, ofService.add("reason", why.name().toLowerCase(Locale.ROOT)), count));
            for (PodReport pod : service.pods()) {
                Labels ofPod = ofService.add("pod", pod.pod()).add("node", pod.node());
                add(active, ofPod, pod.active());
                add(reachable, ofPod, pod.reachable() ? 1 : 0);
                add(served, ofPod, pod.served());
                add(failed, ofPod, pod.failedConnects());
            }
        }
        var buffered = gauge("buffered_bytes", "Bytes held for slow readers and unfinished requests");
        add(buffered, Labels.EMPTY, balancer.bufferedBytes());
        return MetricSnapshots.of(
                open.build(),
                queued.build(),
                rejected.build(),
                active.build(),
                reachable.build(),
                served.build(),
                failed.build(),
                buffered.build());
    }

    private static GaugeSnapshot.Builder gauge(String name, String help) {
        return GaugeSnapshot.builder().name(PREFIX + name).help(help);
    }

    private static CounterSnapshot.Builder counter(String name, String help) {
        return CounterSnapshot.builder().name(PREFIX + name).help(help);
    }

    private static void add(GaugeSnapshot.Builder gauge, Labels labels, long value) {
        gauge.dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot((double) value, labels, null));
    }

    private static void add(CounterSnapshot.Builder counter, Labels labels, long value) {
        counter.dataPoint(new CounterSnapshot.CounterDataPointSnapshot((double) value, labels, null, 0));
    }
}
