package io.fairlead.speaker.cluster;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fairlead.kube.client.Watches;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/**
 * Makes one stream of a speaker's two watches of a kind: of the objects for every speaker, and of those labelled for this
 * one. An object that passes from one to the other seems to be deleted from the first, and either watch may lag.
 */
public final class AudienceMerge<T extends HasMetadata> {
    /** How long the other watch has to bring a deleted object, so that a change of labels withdraws no route. */
    private static final long GRACE_MS = 200;

    public final Side common = new Side();
    public final Side own = new Side();

    private final Consumer<T> changed;
    private final Consumer<T> deleted;
    private final Executor afterGrace;

    /** An object that is made anew within the grace shows as a change of its UID. */
    public AudienceMerge(Consumer<T> changed, Consumer<T> deleted) {
        this(changed, deleted, CompletableFuture.delayedExecutor(GRACE_MS, MILLISECONDS));
    }

    AudienceMerge(Consumer<T> changed, Consumer<T> deleted, Executor afterGrace) {
        this.changed = changed;
        this.deleted = deleted;
        this.afterGrace = afterGrace;
    }

    private synchronized void deleteIfGone(T object) {
        String name = object.getMetadata().getName();
        if (!common.versions.containsKey(name) && !own.versions.containsKey(name)) {
            Watches.deliver(deleted, object);
        }
    }

    public final class Side {
        private final Map<String, Long> versions = new HashMap<>();

        public void changed(T object) {
            String name = object.getMetadata().getName();
            long version = Long.parseLong(object.getMetadata().getResourceVersion());
            synchronized (AudienceMerge.this) {
                versions.put(name, version);
                if (version >= (equals(own) ? common : own).versions.getOrDefault(name, 0L)) {
                    changed.accept(object);
                }
            }
        }

        public void deleted(T object) {
            synchronized (AudienceMerge.this) {
                versions.remove(object.getMetadata().getName());
            }
            afterGrace.execute(() -> deleteIfGone(object));
        }
    }
}
