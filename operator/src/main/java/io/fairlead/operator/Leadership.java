package io.fairlead.operator;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Names;
import io.fairlead.kube.client.Writes;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets one replica work while the others wait. It only saves wasted writes: allocation is safe with two leaders. It
 * gates the watches too, so that a waiting replica stays small and a new leader starts from fresh caches.
 *
 * <p>fabric8's elector compares the holder's time stamp with this machine's clock. Here a Lease has run out once this
 * replica has itself seen it stand unchanged for its whole duration.
 */
final class Leadership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    final CompletableFuture<Void> won = new CompletableFuture<>();
    final CompletableFuture<Void> lost = new CompletableFuture<>();

    private record Sighting(LeaseSpec spec, long sinceNanos) {}

    private final KubernetesClient client;
    private final String namespace;
    private final String identity;
    private final Map<String, String> annotations;
    private final Duration duration;
    private final Duration patience;
    private final Thread thread = Thread.ofPlatform().daemon().name("election").unstarted(this::stand);
    private @Nullable Sighting rival;
    /** The Lease as this replica last wrote it. */
    private volatile @Nullable Lease held;

    private long renewedNanos;

    /**
     * A late renewal does not end the leadership, since on a slow or busy node a new process would fare no better.
     *
     * @param annotations what the leader says of itself on the Lease
     * @param patience how long it goes on without hearing that it still leads
     */
    Leadership(
            KubernetesClient client,
            String namespace,
            String identity,
            Map<String, String> annotations,
            Duration duration,
            Duration patience) {
        this.client = client;
        this.namespace = namespace;
        this.identity = identity;
        this.annotations = annotations;
        this.duration = duration;
        this.patience = patience;
        thread.start();
    }

    private void stand() {
        try {
            while (!lost.isDone()) {
                try {
                    takeTurn();
                } catch (RuntimeException unheard) {
                    // The holder cannot have renewed meanwhile either.
                    rival = null;
                    if (held != null && System.nanoTime() - renewedNanos > patience.toNanos()) {
                        lost.complete(null);
                    }
                }
                Thread.sleep(duration.multipliedBy(2).dividedBy(15));
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void takeTurn() {
        Lease own = held;
        if (own != null && write(own, identity, duration)) {
            return;
        }
        Lease stored = read();
        if (own != null && (stored == null || !identity.equals(holder(stored)) || version(stored) < version(own))) {
            // A lower version means that etcd was restored, and then no cache of this process can be trusted.
            lost.complete(null);
        } else if (stored == null || isFree(stored)) {
            write(stored, identity, duration);
        }
    }

    private boolean isFree(Lease lease) {
        String holder = holder(lease);
        if (holder.isEmpty() || holder.equals(identity)) {
            return true;
        }
        Sighting last = rival;
        if (last == null || !holder.equals(last.spec.getHolderIdentity())) {
            LOG.info("Standing by: {} is the leader", Text.quote(holder));
        }
        if (last == null || !last.spec.equals(lease.getSpec())) {
            rival = new Sighting(lease.getSpec(), System.nanoTime());
            return false;
        }
        return System.nanoTime() - last.sinceNanos > duration.toNanos();
    }

    private @Nullable Lease read() {
        return client.leases()
                .inNamespace(namespace)
                .withName(Names.OPERATOR_LEASE)
                .get();
    }

    /** Returns false if the Lease is no longer as it was read. */
    private boolean write(@Nullable Lease before, String holder, Duration lasting) {
        ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
        Lease next = (before == null ? new LeaseBuilder() : before.edit())
                .editOrNewMetadata()
                .withNamespace(namespace)
                .withName(Names.OPERATOR_LEASE)
                .addToAnnotations(annotations)
                .endMetadata()
                .editOrNewSpec()
                .withHolderIdentity(holder)
                .withLeaseDurationSeconds((int) lasting.toSeconds())
                .withRenewTime(now)
                .endSpec()
                .build();
        if (before == null || !holder.equals(holder(before))) {
            next.getSpec().setAcquireTime(now);
            // Other electors, such as fabric8's, cannot take over a Lease that lacks the count.
            next.getSpec().setLeaseTransitions(requireNonNullElse(next.getSpec().getLeaseTransitions(), -1) + 1);
        }
        var resource = client.resource(next);
        Optional<Lease> written = Writes.unlessStale(before == null ? resource::create : resource::update);
        written.ifPresent(lease -> {
            held = lease;
            renewedNanos = System.nanoTime();
            won.complete(null);
        });
        return written.isPresent();
    }

    private static String holder(Lease lease) {
        return lease.getSpec() == null ? "" : requireNonNullElse(lease.getSpec().getHolderIdentity(), "");
    }

    private static long version(Lease lease) {
        return Long.parseLong(lease.getMetadata().getResourceVersion());
    }

    @Override
    public void close() {
        thread.interrupt();
        if (lost.complete(null) && won.isDone()) {
            try {
                release();
            } catch (KubernetesClientException failure) {
                LOG.warn(
                        "Cannot give up the Lease, so the next operator waits for it to run out: {}",
                        Text.cause(failure));
            }
        }
    }

    /** A renewal may still be on its way. */
    private void release() {
        Lease stored = read();
        if (stored != null && identity.equals(holder(stored)) && !write(stored, "", Duration.ofSeconds(1))) {
            release();
        }
    }
}
