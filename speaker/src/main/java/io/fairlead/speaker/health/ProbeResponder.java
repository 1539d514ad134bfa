package io.fairlead.speaker.health;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.v1beta1.EndpointProbe;
import io.fairlead.api.v1beta1.ProbeStatus;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.model.addresses.Link;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Answers each EndpointProbe once, one at a time, so that no number of them can take much from the speaker. */
public final class ProbeResponder implements AutoCloseable {
    private final KubernetesClient client;
    private final String node;
    private final Supplier<List<Link>> links;
    private final Watches watches;
    /** By UID. A probe stays until it is deleted, so that a failed write is tried again and no event repeats one. */
    private final Map<String, EndpointProbe> taken = new ConcurrentHashMap<>();

    private final WorkQueue<String> queue = new WorkQueue<>("answer a probe", Duration.ofMillis(50), this::answer);

    public ProbeResponder(KubernetesClient client, String node, Supplier<List<Link>> links) {
        this.links = links;
        this.client = client;
        this.node = node;
        watches = new Watches(client);
    }

    public void start() {
        queue.start();
        watches.add(
                EndpointProbe.class,
                this::changed,
                gone -> taken.remove(gone.getMetadata().getUid()));
    }

    private void changed(EndpointProbe probe) {
        ProbeStatus status = probe.getStatus();
        String uid = probe.getMetadata().getUid();
        if (status != null && status.unanswered().contains(node) && taken.putIfAbsent(uid, probe) == null) {
            queue.add(uid);
        }
    }

    private void answer(String uid) {
        EndpointProbe probe = taken.get(uid);
        if (probe == null) {
            return;
        }
        ProbeStatus asked = requireNonNull(probe.getStatus());
        List<ProbeStatus.Entrance> entrances = asked.entrancesOf(node);
        var entered = CompletableFuture.supplyAsync(
                () -> LanSynSender.all(entrances, links.get()), Thread::startVirtualThread);
        Map<String, Object> status =
                new HashMap<>(Map.of("results", Map.of(node, EndpointDialler.all(asked.targets()))));
        if (!entrances.isEmpty()) {
            status.put("entered", Map.of(node, entered.join()));
        }
        // A merge patch of this node's key alone, so that speakers never lose a write to each other.
        String patch = client.getKubernetesSerialization().asJson(Map.of("status", status));
        Writes.unlessStale(
                () -> client.resource(probe).subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), patch));
    }

    @Override
    public void close() {
        watches.close();
        queue.close();
    }
}
