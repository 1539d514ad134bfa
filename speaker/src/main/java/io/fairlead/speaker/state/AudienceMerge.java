package io.fairlead.speaker.state;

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

    private synchronized void settle(T gone) {
        String name = gone.getMetadata().getName();
        boolean isCommon = common.versions.containsKey(name);
        boolean isOwn = own.versions.containsKey(name);
        if (!isCommon && !isOwn) {
            Watches.deliver(deleted, gone);
        } else if (isCommon != isOwn) {
            T survivor = (isOwn ? own : common).heldBack.remove(name);
            if (survivor != null) {
                Watches.deliver(changed, survivor);
            }
        }
    }

    public final class Side {
        private final Map<String, Long> versions = new HashMap<>();

        /**
         * Objects of which the other watch has a higher version. That one is usually newer, but not after a restore of
         * etcd, so these are shown if the other watch lets go.
         */
        private final Map<String, T> heldBack = new HashMap<>();

        public void changed(T object) {
            String name = object.getMetadata().getName();
            long version = Long.parseLong(object.getMetadata().getResourceVersion());
            synchronized (AudienceMerge.this) {
                versions.put(name, version);
                if (version >= (equals(own) ? common : own).versions.getOrDefault(name, 0L)) {
                    heldBack.remove(name);
                    changed.accept(object);
                } else {
                    heldBack.put(name, object);
                }
            }
        }

        public void deleted(T object) {
            synchronized (AudienceMerge.this) {
                versions.remove(object.getMetadata().getName());
                heldBack.remove(object.getMetadata().getName());
            }
            afterGrace.execute(() -> settle(object));
        }
    }
}
