package io.fairlead.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.fairlead.api.Names;
import io.fairlead.api.Text;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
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

    private final CompletableFuture<?> election;

    Leadership(KubernetesClient client, String namespace, String identity) {
        election = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(Names.OPERATOR_LEASE)
                        .withLock(new LeaseLock(namespace, Names.OPERATOR_LEASE, identity))
                        .withLeaseDuration(Duration.ofSeconds(15))
                        .withRenewDeadline(Duration.ofSeconds(10))
                        .withRetryPeriod(Duration.ofSeconds(2))
                        .withReleaseOnCancel(true)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> won.complete(null), () -> lost.complete(null), leader -> {
                                    if (leader != null && !leader.isEmpty() && !leader.equals(identity)) {
                                        LOG.info("Standing by: {} is the leader", Text.quote(leader));
                                    }
                                }))
                        .build())
                .build()
                .start();
    }

    @Override
    public void close() {
        election.cancel(true);
    }
}
