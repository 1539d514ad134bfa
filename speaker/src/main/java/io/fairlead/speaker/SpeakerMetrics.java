package io.fairlead.speaker;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.DhcpLeaseStatus;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.bgp.session.Standing;
import io.fairlead.speaker.bgp.BgpRunner;
import io.fairlead.speaker.dhcp.DhcpRunner;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.prometheus.metrics.core.datapoints.CounterDataPoint;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The speaker's metrics. None has an address as a label, so their number stays fixed. */
final class SpeakerMetrics {
    private enum LeaseState {
        Asking,
        Bound,
        Unrenewed
    }

    final Counter dropped;

    private final Map<Frame.Kind, CounterDataPoint> sent = new EnumMap<>(Frame.Kind.class);

    SpeakerMetrics(PrometheusRegistry registry, L2Runner l2, BgpRunner bgp, DhcpRunner dhcp) {
        GaugeWithCallback.builder()
                .name("fairlead_speaker_bgp_routes")
                .help("Routes that this node advertises to a BGPPeer")
                .labelNames("peer")
                .callback(gauge -> callByPeer(gauge, bgp, Standing::routes))
                .register(registry);
        CounterWithCallback.builder()
                .name("fairlead_speaker_bgp_session_drops_total")
                .help("Times that this node's established session with a BGPPeer has failed")
                .labelNames("peer")
                .callback(counter -> callByPeer(counter::call, bgp, Standing::drops))
                .register(registry);
        Counter frames = Counter.builder()
                .name("fairlead_speaker_frames_sent_total")
                .help("Frames sent, by kind")
                .labelNames("kind")
                .withoutExemplars()
                .register(registry);
        EnumSet.complementOf(EnumSet.of(Frame.Kind.PONG))
                .forEach(kind -> sent.put(kind, frames.labelValues(kind.name().toLowerCase(Locale.ROOT))));
        dropped = Counter.builder()
                .name("fairlead_speaker_frames_dropped_total")
                .help("ARP and NDP frames that the kernel dropped because they came too fast")
                .withoutExemplars()
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_speaker_addresses")
                .help("Addresses that this node answers for")
                .callback(gauge ->
                        gauge.call(l2.read(SpeakerMachine::addressesAnswered).doubleValue()))
                .register(registry);
        GaugeWithCallback.builder()
                .name("fairlead_speaker_peers")
                .help("Watched nodes, by state")
                .labelNames("state")
                .callback(gauge -> callByState(
                        gauge,
                        SpeakerStatus.PeerState.values(),
                        l2.read(SpeakerMachine::partners).stream().map(SpeakerStatus.Peer::state)))
                .register(registry);
        // The speaker counts these, since renewals go on without the operator.
        GaugeWithCallback.builder()
                .name("fairlead_speaker_dhcp_leases")
                .help("DHCP leases that this node keeps, by state")
                .labelNames("state")
                .callback(gauge -> callByState(
                        gauge, LeaseState.values(), dhcp.kept().stream().flatMap(SpeakerMetrics::stateOf)))
                .register(registry);
    }

    private static void callByPeer(GaugeWithCallback.Callback metric, BgpRunner bgp, Function<Standing, Number> value) {
        for (NodePeer peer : bgp.orders().peers()) {
            metric.call(bgp.standingWith(peer.name()).map(value).orElse(0).doubleValue(), peer.name());
        }
    }

    private static <S extends Enum<S>> void callByState(GaugeWithCallback.Callback gauge, S[] all, Stream<S> found) {
        List<S> states = found.toList();
        for (S state : all) {
            gauge.call(Collections.frequency(states, state), state.name());
        }
    }

    private static Stream<LeaseState> stateOf(DhcpLeaseStatus lease) {
        return switch (lease.state()) {
            case Asking, Offered -> Stream.of(LeaseState.Asking);
            case Bound -> Stream.of(lease.obstacle() == null ? LeaseState.Bound : LeaseState.Unrenewed);
            case Released -> Stream.empty();
        };
    }

    void sent(Frame frame) {
        requireNonNull(sent.get(frame.kind())).inc();
    }
}
