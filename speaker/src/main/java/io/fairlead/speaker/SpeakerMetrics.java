package io.fairlead.speaker;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.v1beta1.SpeakerStatus;
import io.fairlead.bgp.session.Standing;
import io.fairlead.speaker.bgp.BgpRunner;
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

/** The speaker's metrics. None has an address as a label, so their number stays fixed. */
final class SpeakerMetrics {
    final Counter dropped;

    private final Map<Frame.Kind, CounterDataPoint> sent = new EnumMap<>(Frame.Kind.class);

    SpeakerMetrics(PrometheusRegistry registry, L2Runner l2, BgpRunner bgp) {
        GaugeWithCallback.builder()
                .name("fairlead_speaker_bgp_routes")
                .help("Routes that this node advertises to a BGPPeer")
                .labelNames("peer")
                .callback(gauge -> bgp.orders()
                        .peers()
                        .forEach(peer -> gauge.call(
                                bgp.standingWith(peer.name())
                                        .map(Standing::routes)
                                        .orElse(0),
                                peer.name())))
                .register(registry);
        CounterWithCallback.builder()
                .name("fairlead_speaker_bgp_session_drops_total")
                .help("Times that this node's established session with a BGPPeer has failed")
                .labelNames("peer")
                .callback(counter -> bgp.orders()
                        .peers()
                        .forEach(peer -> counter.call(
                                bgp.standingWith(peer.name())
                                        .map(Standing::drops)
                                        .orElse(0L)
                                        .doubleValue(),
                                peer.name())))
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
                .callback(gauge -> {
                    List<SpeakerStatus.PeerState> states = l2.read(SpeakerMachine::partners).stream()
                            .map(SpeakerStatus.Peer::state)
                            .toList();
                    for (SpeakerStatus.PeerState state : SpeakerStatus.PeerState.values()) {
                        gauge.call(Collections.frequency(states, state), state.name());
                    }
                })
                .register(registry);
    }

    void sent(Frame frame) {
        requireNonNull(sent.get(frame.kind())).inc();
    }
}
