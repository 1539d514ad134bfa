package io.fairlead.operator.bgp;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.api.v1beta1.BGPPeer;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.PeerStatus;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.Json;
import io.fairlead.operator.nodes.NodeCache;
import io.fairlead.operator.pools.Pools;
import io.fairlead.operator.provider.ProviderContext;
import io.fairlead.operator.report.Readiness;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Writes each Speaker's spec, and the status of each BGPPeer and BGPAdvertisement, where they differ. */
public final class BgpReconciler implements AutoCloseable {
    private record Target(Class<?> kind, String name) {}

    /** A round only plans. Each object's write is a job of its own, so that one which fails holds up no other. */
    private final RetriedTask rounds = new RetriedTask("set up BGP", Duration.ofMillis(50), this::plan);

    private final WorkQueue<Target> writes =
            new WorkQueue<>("write a Speaker or a BGP status", Duration.ZERO, this::write);
    private final ProviderContext context;
    private final BgpCache bgp;
    private final Supplier<NodeCache.Snapshot> nodes;
    private final Supplier<Pools> pools;
    private final BooleanSupplier wantsPorts;
    private final Readiness readiness;
    private final SessionMetrics metrics;
    private final Turns turns = new Turns();
    private volatile Map<Target, Runnable> planned = Map.of();

    public BgpReconciler(
            ProviderContext context,
            BgpCache bgp,
            Supplier<NodeCache.Snapshot> nodes,
            Supplier<Pools> pools,
            BooleanSupplier wantsPorts) {
        this.wantsPorts = wantsPorts;
        this.context = context;
        this.bgp = bgp;
        this.nodes = nodes;
        this.pools = pools;
        // A message names nodes and counts them, so it changes many times while one cause lasts.
        readiness = new Readiness(context, Finding::reason);
        metrics = new SessionMetrics(context.metrics());
    }

    /** Until this is called, a review only waits. */
    public void start() {
        rounds.start();
        writes.start();
    }

    public void review() {
        rounds.request();
    }

    private void write(Target target) {
        planned.getOrDefault(target, () -> {}).run();
    }

    private void plan() {
        Map<Target, Runnable> due = new LinkedHashMap<>();
        BgpConfig config = bgp.config(context.namespace());
        NodeCache.Snapshot now = nodes.get();
        Collection<NodeFacts> all = now.nodes().values();
        BgpReport report = new BgpReport(config, all, pools.get().all());
        Orders orders = new Orders(config, all, turns.advance(config.peers().keySet(), all), now.speakersStarting());
        boolean reportsPorts = wantsPorts.getAsBoolean();
        for (NodeFacts node : all) {
            SpeakerSpec wanted = orders.of(node, report.peersOf(node)).reportingPorts(reportsPorts);
            if (!wanted.equals(node.bgp().orders())) {
                due.put(new Target(Speaker.class, node.name()), () -> direct(node.name(), wanted));
            }
        }

        List<BgpSession> allSessions = new ArrayList<>();
        bgp.peers.forEach((name, peer) -> {
            List<BgpSession> sessions = report.sessions(name);
            allSessions.addAll(sessions);
            String established = sessions.stream()
                            .filter(each -> each.state() == BgpSession.State.Established)
                            .count() + "/" + sessions.size();

            due.put(
                    new Target(BGPPeer.class, name),
                    () -> readiness.publish(
                            peer,
                            report.ofPeer(name, peer.getSpec()),
                            PeerStatus::conditions,
                            ready -> new PeerStatus(established, sessions, ready)));
        });
        bgp.advertisements.forEach((name, each) -> due.put(
                new Target(BGPAdvertisement.class, name),
                () -> readiness.publish(
                        each,
                        report.ofAdvertisement(each.getSpec()),
                        BGPAdvertisement.Status::conditions,
                        BGPAdvertisement.Status::new)));
        metrics.show(allSessions);
        planned = due;
        due.keySet().forEach(writes::add);
    }

    private void direct(String node, SpeakerSpec orders) {
        ObjectNode patch = Json.MAPPER.createObjectNode();
        patch.set("spec", Json.MAPPER.valueToTree(orders));
        Writes.unlessStale(() -> context.client()
                .resources(Speaker.class)
                .withName(node)
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }

    @Override
    public void close() {
        rounds.close();
        writes.close();
    }
}
