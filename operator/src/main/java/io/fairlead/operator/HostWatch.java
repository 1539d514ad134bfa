package io.fairlead.operator;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.kube.client.Watches;
import io.fairlead.operator.claims.Ledger;
import io.fairlead.operator.nodes.HostCache;
import io.fairlead.operator.pools.Pool;
import io.fairlead.operator.pools.Pools;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Follows the nodes' own ports for as long as a pool or a Service needs them. No other cluster pays for a watch on its pods. */
final class HostWatch implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 10;

    final HostCache cache = new HostCache();

    private final KubernetesClient client;
    private final Ledger ledger;
    private final Supplier<Pools> pools;
    private final Runnable directSpeakers;
    private @Nullable Watches pods;
    private boolean closed;

    HostWatch(KubernetesClient client, Ledger ledger, Supplier<Pools> pools, Runnable directSpeakers) {
        this.client = client;
        this.ledger = ledger;
        this.pools = pools;
        this.directSpeakers = directSpeakers;
    }

    boolean isNeeded() {
        return ledger.ports().isInUse() || pools.get().usable().anyMatch(Pool::isOfNodes);
    }

    synchronized void ensureStarted(Map<String, NodeFacts> speaking, long nowMs) {
        if (pods == null) {
            refresh(speaking, nowMs);
        }
    }

    /** Call it often. */
    synchronized void refresh(Map<String, NodeFacts> speaking, long nowMs) {
        boolean needed = !closed && isNeeded();
        if (needed != (pods != null)) {
            stop();
            pods = needed ? watchPods() : null;
            directSpeakers.run();
        }
        if (pods != null) {
            if (pods.synced().isDone()) {
                cache.podsRead();
            }
            cache.refresh(ledger, speaking, nowMs);
        }
    }

    /** Lets a new operator read the pods before it decides anything. One that may not read them goes on without. */
    void awaitPods(long nowMs) {
        refresh(Map.of(), nowMs);
        synced().completeOnTimeout(null, PATIENCE_SECONDS, TimeUnit.SECONDS).join();
    }

    private synchronized CompletableFuture<Void> synced() {
        return pods == null ? CompletableFuture.completedFuture(null) : pods.synced();
    }

    private Watches watchPods() {
        Watches watches = new Watches(client);
        var running = client.resources(Pod.class)
                .inAnyNamespace()
                .withoutField("status.phase", "Succeeded")
                .withoutField("status.phase", "Failed");
        watches.add(Pod.class, running, cache::podChanged, cache::podDeleted);
        return watches;
    }

    private void stop() {
        if (pods != null) {
            pods.close();
            pods = null;
            cache.forgetPods();
            ledger.observeHosts(List.of());
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop();
    }
}
