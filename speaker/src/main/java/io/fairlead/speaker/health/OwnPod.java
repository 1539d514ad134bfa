package io.fairlead.speaker.health;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.v1beta1.NodeReport.Departure;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.queue.RetriedTask;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells why the speaker is told to stop. A pod that is replaced is deleted first, and one whose node shuts down is not. */
public final class OwnPod implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OwnPod.class);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final JsonApi api;
    private final @Nullable String path;
    private final RetriedTask unseen = new RetriedTask("read this speaker's pod", Duration.ZERO, this::see);
    private volatile boolean seen;

    /** The name is null outside a pod. */
    public OwnPod(KubernetesClient client, String namespace, @Nullable String name) {
        api = new JsonApi(client);
        path = name == null ? null : "api/v1/namespaces/%s/pods/%s".formatted(namespace, name);
    }

    public void start() {
        if (path != null) {
            unseen.request();
            unseen.start();
        }
    }

    /** A refusal is tried again and logged, since without this permission a shutdown would pass for a restart. */
    private void see() {
        JsonApi.Reply reply = api.get(requireNonNull(path));
        seen = !reply.missing() && reply.required().ok();
    }

    /** Blocks for up to two seconds. */
    public Departure whyStopped() throws InterruptedException {
        String pod = path;
        if (pod == null) {
            return Departure.Replaced;
        }
        try {
            JsonApi.Reply reply = CompletableFuture.supplyAsync(
                            () -> api.get(pod), Thread.ofPlatform().daemon()::start)
                    .get(PATIENCE.toMillis(), MILLISECONDS);
            return reply.ok() && !reply.body().path("metadata").hasNonNull("deletionTimestamp")
                    ? Departure.NodeShutdown
                    : Departure.Replaced;
        } catch (ExecutionException | TimeoutException away) {
            // A deletion comes through the API server, and one on this very node goes down with it.
            LOG.info("The API server does not say whether this pod is being replaced");
            return seen ? Departure.NodeShutdown : Departure.Replaced;
        }
    }

    @Override
    public void close() {
        unseen.close();
    }
}
