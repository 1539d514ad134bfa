package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/** Counts the leases that this node keeps. The speaker does, since renewals go on without the operator. */
public final class DhcpLeaseMetrics {
    private enum Standing {
        Asking,
        Bound,
        Unrenewed
    }

    private DhcpLeaseMetrics() {}

    public static void register(PrometheusRegistry registry, Supplier<List<DhcpLeaseStatus>> kept) {
        GaugeWithCallback.builder()
                .name("fairlead_speaker_dhcp_leases")
                .help("DHCP leases that this node keeps, by state")
                .labelNames("state")
                .callback(gauge -> {
                    List<Standing> standings = kept.get().stream()
                            .filter(status -> status.state() != DhcpLeaseStatus.State.Released)
                            .map(DhcpLeaseMetrics::standingOf)
                            .toList();
                    for (Standing standing : Standing.values()) {
                        gauge.call(Collections.frequency(standings, standing), standing.name());
                    }
                })
                .register(registry);
    }

    private static Standing standingOf(DhcpLeaseStatus status) {
        if (status.state() != DhcpLeaseStatus.State.Bound) {
            return Standing.Asking;
        }
        return status.obstacle() == null ? Standing.Bound : Standing.Unrenewed;
    }
}
