package io.fairlead.operator;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets one replica work while the others wait. It only saves wasted writes: allocation is safe with two leaders. It
 * gates the watches too, so that a waiting replica stays small and a new leader starts from fresh caches.
 */
final class Leadership implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    final CompletableFuture<Void> won = new CompletableFuture<>();
    final CompletableFuture<Void> lost = new CompletableFuture<>();

    private record Election(LeaderElector elector, CompletableFuture<?> term) {}

    private final KubernetesClient client;
    private final LeaderElectionConfig config;
    private final Duration patience;
    private volatile CompletableFuture<Void> confirmed = new CompletableFuture<>();
    private @Nullable Election election;
    private boolean closed;

    /**
     * A late renewal only means standing again, since on a slow or busy node a new process would fare no better.
     *
     * @param patience how long it then goes on without hearing that it still leads
     */
    Leadership(KubernetesClient client, String namespace, String identity, Duration lease, Duration patience) {
        this.client = client;
        this.patience = patience;
        config = new LeaderElectionConfigBuilder()
                .withName(Names.OPERATOR_LEASE)
                .withLock(new LeaseLock(namespace, Names.OPERATOR_LEASE, identity))
                .withLeaseDuration(lease)
                .withRenewDeadline(lease.multipliedBy(2).dividedBy(3))
                .withRetryPeriod(lease.multipliedBy(2).dividedBy(15))
                // That would also give the Lease away after a late renewal.
                .withReleaseOnCancel(false)
                .withLeaderCallbacks(new LeaderCallbacks(this::confirm, () -> {}, leader -> {
                    if (leader != null && !leader.isEmpty() && !leader.equals(identity)) {
                        yieldTo(leader);
                    }
                }))
                .build();
        stand();
    }

    private synchronized void stand() {
        if (closed) {
            return;
        }
        if (confirmed.isDone()) {
            confirmed = new CompletableFuture<>();
            var _ = confirmed.orTimeout(patience.toMillis(), MILLISECONDS).whenComplete((_, tooLate) -> {
                if (tooLate != null) {
                    lost.complete(null);
                }
            });
        }
        LeaderElector elector = client.leaderElector().withConfig(config).build();
        election = new Election(elector, elector.start());
        var _ = election.term.whenCompleteAsync(
                (_, _) -> stand(), CompletableFuture.delayedExecutor(100, MILLISECONDS));
    }

    private void confirm() {
        confirmed.complete(null);
        won.complete(null);
    }

    private void yieldTo(String leader) {
        if (won.isDone()) {
            lost.complete(null);
        } else {
            LOG.info("Standing by: {} is the leader", Text.quote(leader));
        }
    }

    @Override
    public void close() {
        Election running;
        synchronized (this) {
            closed = true;
            running = requireNonNull(election);
        }
        running.term.cancel(true);
        if (won.isDone() && !lost.isDone()) {
            release(running.elector);
        }
        lost.complete(null);
    }

    private static void release(LeaderElector elector) {
        try {
            elector.release();
        } catch (KubernetesClientException failure) {
            LOG.warn("Cannot give up the Lease, so the next operator waits for it to run out: {}", Text.cause(failure));
        }
    }
}
