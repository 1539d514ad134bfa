package io.fairlead.operator.bgp;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.List;

/** Shows the BGP sessions as the BGPPeers' statuses have them. */
final class SessionMetrics {
    private volatile List<BgpSession> sessions = List.of();

    SessionMetrics(PrometheusRegistry registry) {
        GaugeWithCallback.builder()
                .name("fairlead_bgp_session_up")
                .help("1 for a node's established session with a BGPPeer, and otherwise 0 with the reason")
                .labelNames("peer", "speaker", "reason")
                .callback(gauge -> sessions.forEach(session -> {
                    boolean up = session.state() == BgpSession.State.Established;
                    gauge.call(
                            up ? 1 : 0,
                            session.peer(),
                            session.node(),
                            up ? "" : requireNonNullElse(session.reason(), Reason.Connecting.name()));
                }))
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_bgp_bfd_up")
                .help("For an established session that asks for BFD, 1 while BFD is up and otherwise 0")
                .labelNames("peer", "speaker")
                .callback(gauge -> sessions.stream()
                        .filter(session -> session.bfd() != null)
                        .forEach(session -> gauge.call(session.hasBfdUp() ? 1 : 0, session.peer(), session.node())))
                .register(registry);
    }

    void show(List<BgpSession> current) {
        sessions = current;
    }
}
