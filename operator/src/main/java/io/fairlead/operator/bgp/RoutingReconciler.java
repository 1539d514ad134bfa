package io.fairlead.operator.bgp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.PeerStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Json;
import io.fairlead.operator.ClusterCache;
import io.fairlead.operator.jobs.Job;
import io.fairlead.operator.placement.ClusterView;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.report.Readiness;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes each Speaker's spec, and the status of each BGPPeer and BGPAdvertisement, where they differ. */
public final class RoutingReconciler {
    private record Target(Class<?> kind, String name) {}

    /** A round only plans. Each object's write is a job of its own, so that one which fails holds up no other. */
    public final WorkQueue<Job.Round> rounds = new WorkQueue<>("set up BGP", Duration.ofMillis(50), _ -> plan());

    public final WorkQueue<Target> writes =
            new WorkQueue<>("write a Speaker or a BGP status", Duration.ZERO, this::write);

    private final ProviderContext context;
    private final ClusterCache cluster;
    private final Readiness readiness;
    private final Turns turns = new Turns();
    private volatile Map<Target, Runnable> planned = Map.of();

    public RoutingReconciler(ProviderContext context, ClusterCache cluster) {
        this.context = context;
        this.cluster = cluster;
        // A message names nodes and counts them, so it changes many times while one cause lasts.
        readiness = new Readiness(context, Finding::reason);
        GaugeWithCallback.builder()
                .name("fairlead_bgp_session_up")
                .help("1 for a node's established session with a BGPPeer, and otherwise 0 with the reason")
                .labelNames("peer", "speaker", "reason")
                .callback(gauge -> allSessions().forEach(session -> {
                    boolean up = session.state() == BgpSession.State.Established;
                    gauge.call(
                            up ? 1 : 0,
                            session.peer(),
                            session.node(),
                            up ? "" : requireNonNullElse(session.reason(), Reason.Connecting.name()));
                }))
                .register(context.metrics());
        GaugeWithCallback.builder()
                .name("fairlead_bgp_bfd_up")
                .help("For an established session that asks for BFD, 1 while BFD is up and otherwise 0")
                .labelNames("peer", "speaker")
                .callback(gauge -> allSessions()
                        .filter(session -> session.bfd() != null)
                        .forEach(session ->
                                gauge.call("Up".equals(session.bfd()) ? 1 : 0, session.peer(), session.node())))
                .register(context.metrics());
    }

    private Stream<BgpSession> allSessions() {
        BgpReport report = report();
        return report.config().peers().keySet().stream().flatMap(peer -> report.sessions(peer).stream());
    }

    private BgpReport report() {
        BgpCache bgp = cluster.bgp;
        ClusterView view = cluster.view();
        Map<String, PeerSpec> oldestFirst = new LinkedHashMap<>();
        bgp.peers.values().stream()
                .sorted(Comparator.comparing(peer -> peer.getMetadata().getCreationTimestamp()))
                .forEach(peer -> oldestFirst.put(peer.getMetadata().getName(), peer.getSpec()));
        BgpConfig config = new BgpConfig(
                oldestFirst,
                view.topology().bgpAdvertisements(),
                BgpCache.specs(bgp.profiles),
                bgp.communities.values().stream()
                        .flatMap(each -> each.getSpec().communities().stream())
                        .toList(),
                context.namespace());
        return new BgpReport(
                config, view.topology().nodes().values(), view.pools().all());
    }

    private void write(Target target) {
        planned.getOrDefault(target, () -> {}).run();
    }

    private void plan() {
        Map<Target, Runnable> due = new LinkedHashMap<>();
        BgpReport report = report();
        Orders orders = new Orders(
                report.config(),
                report.nodes(),
                turns.advance(report.config().peers().keySet(), report.nodes()),
                cluster.view().speakersStarting());
        for (NodeFacts node : report.nodes()) {
            SpeakerSpec wanted = orders.of(node);
            if (!wanted.equals(node.bgp().orders())) {
                due.put(new Target(Speaker.class, node.name()), () -> direct(node.name(), wanted));
            }
        }

        cluster.bgp.peers.forEach((name, peer) -> {
            List<BgpSession> sessions = report.sessions(name);
            String established = sessions.stream()
                            .filter(each -> each.state() == BgpSession.State.Established)
                            .count() + "/" + sessions.size();
            PeerStatus last = peer.getStatus();
            due.put(
                    new Target(BGPPeer.class, name),
                    () -> readiness.publish(
                            peer,
                            report.ofPeer(name, peer.getSpec()),
                            last == null ? List.of() : last.conditions(),
                            ready -> new PeerStatus(established, sessions, ready)));
        });
        for (BGPAdvertisement advertisement : cluster.bgp.advertisements.values()) {
            BGPAdvertisement.Status last = advertisement.getStatus();
            due.put(
                    new Target(
                            BGPAdvertisement.class, advertisement.getMetadata().getName()),
                    () -> readiness.publish(
                            advertisement,
                            report.ofAdvertisement(advertisement.getSpec()),
                            last == null ? List.of() : last.conditions(),
                            BGPAdvertisement.Status::new));
        }
        planned = due;
        due.keySet().forEach(writes::add);
    }

    /** With no part in BGP a Speaker has no spec at all, as the first release's speakers need. */
    private void direct(String node, SpeakerSpec orders) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.set("spec", orders.peers().isEmpty() ? null : Json.MAPPER.valueToTree(orders));
        Writes.unlessStale(() -> context.client()
                .resources(Speaker.class)
                .withName(node)
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }
}
