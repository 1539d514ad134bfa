package io.fairlead.kube.client;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches that keep only names, UIDs and versions, so that each role stores just the facts that it uses. */
public final class Watches implements AutoCloseable {
    /** How many objects are parsed at once. Each may have 256 KiB of annotations. */
    public static final long PAGE = 100;

    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);

    /** The API server sends a bookmark each minute, so a watch that says nothing for longer is opened anew. */
    private static final Duration SILENCE_LIMIT = Duration.ofSeconds(70);

    private final KubernetesClient client;
    private final List<ListWatch<?>> all = new CopyOnWriteArrayList<>();

    public Watches(KubernetesClient client) {
        this.client = client;
    }

    public <T extends HasMetadata> void add(Class<T> type, Consumer<T> changed, Consumer<T> deleted) {
        add(type, client.resources(type).inAnyNamespace(), changed, deleted);
    }

    /**
     * Starts a watch that outlasts any outage. The callbacks run one at a time, and {@code changed} has seen every
     * existing object by the time {@link #synced} completes. {@code deleted} gets the name, namespace, UID and last
     * version alone.
     */
    public <T extends HasMetadata> void add(
            Class<T> type,
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Consumer<T> changed,
            Consumer<T> deleted) {
        start(type, source, changed, deleted, false);
    }

    /** For a kind that counts as empty while its CRD is missing, since Helm never upgrades CRDs. A refusal is still a failure. */
    public <T extends HasMetadata> void addOptional(Class<T> type, Consumer<T> changed, Consumer<T> deleted) {
        addOptional(type, client.resources(type).inAnyNamespace(), changed, deleted);
    }

    public <T extends HasMetadata> void addOptional(
            Class<T> type,
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Consumer<T> changed,
            Consumer<T> deleted) {
        start(type, source, changed, deleted, true);
    }

    private <T extends HasMetadata> void start(
            Class<T> type,
            FilterWatchListDeletable<T, ? extends KubernetesResourceList<T>, ?> source,
            Consumer<T> changed,
            Consumer<T> deleted,
            boolean optional) {
        // fabric8 reads each event of a kind that it does not know into maps first, and then converts those.
        // Providers share the client, so a stand-in for one of Kubernetes' own kinds must not replace its class.
        if (Names.GROUP.equals(HasMetadata.getGroup(type))) {
            client.getKubernetesSerialization().registerKubernetesResource(type);
        }
        all.add(new ListWatch<>(type, source, changed, deleted, SILENCE_LIMIT, optional));
    }

    /** Runs a callback in such a way that one bad object holds up no other. */
    public static <T extends HasMetadata> void deliver(Consumer<T> callback, T item) {
        try {
            callback.accept(item);
        } catch (RuntimeException unreadable) {
            LOG.warn(
                    "Passing over {} {}: {}", item.getKind(), item.getMetadata().getName(), Text.cause(unreadable));
        }
    }

    /** Whether any watch of this process fails with such an HTTP status. A kind that is not defined has nothing to tell. */
    static boolean anyFails(IntPredicate status) {
        return ListWatch.FAILING.values().stream().anyMatch(code -> code != 404 && status.test(code));
    }

    /** The kinds whose CRDs are not installed. */
    public List<Class<? extends HasMetadata>> undefinedKinds() {
        return all.stream()
                .filter(each -> ListWatch.FAILING.getOrDefault(each, 0) == 404)
                .<Class<? extends HasMetadata>>map(each -> each.type)
                .toList();
    }

    public CompletableFuture<Void> synced() {
        return CompletableFuture.allOf(all.stream().map(each -> each.synced).toArray(CompletableFuture[]::new));
    }

    @Override
    public void close() {
        all.forEach(ListWatch::close);
    }
}
