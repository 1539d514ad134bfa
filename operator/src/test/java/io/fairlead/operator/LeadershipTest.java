package io.fairlead.operator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fairlead.api.Names;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LeadershipTest {
    private static final Duration LEASE = Duration.ofSeconds(3);
    private static final Duration PATIENCE = Duration.ofSeconds(8);

    private final KubernetesClient client = MockCluster.start();
    private volatile boolean stalled;
    private final KubernetesClient stallable = new KubernetesClientBuilder()
            .withConfig(client.getConfiguration())
            .withHttpClientBuilderConsumer(builder -> builder.addOrReplaceInterceptor("stall", new Interceptor() {
                @Override
                public void before(BasicBuilder changed, HttpRequest request, RequestTags tags) {
                    if (stalled) {
                        throw new KubernetesClientException("too slow");
                    }
                }
            }))
            .build();
    private final Leadership leadership =
            new Leadership(stallable, "default", "slow", Map.of("said", "so"), LEASE, PATIENCE);

    @AfterEach
    void close() {
        leadership.close();
        stallable.close();
        client.close();
    }

    @Test
    void theLeaderSaysOnTheLeaseWhatItWasGiven() {
        assertThat(leadership.won).succeedsWithin(Duration.ofMinutes(1));
        assertThat(client.leases().inNamespace("default").list().getItems())
                .singleElement()
                .satisfies(lease ->
                        assertThat(lease.getMetadata().getAnnotations()).containsEntry("said", "so"));
    }

    private LeaseSpec lease() {
        return client.leases()
                .inNamespace("default")
                .withName(Names.OPERATOR_LEASE)
                .require()
                .getSpec();
    }

    private void stallOnceLeading() {
        assertThat(leadership.won).succeedsWithin(Duration.ofMinutes(1));
        stalled = true;
    }

    @Test
    void lateRenewalsEndTheLeadershipOnlyOnceThePatienceIsOver() throws InterruptedException {
        stallOnceLeading();
        Thread.sleep(LEASE.plusSeconds(1));
        ZonedDateTime renewed = lease().getRenewTime();
        stalled = false;
        await().atMost(Duration.ofMinutes(1)).until(() -> lease().getRenewTime().isAfter(renewed));
        assertThat(lease().getHolderIdentity()).isEqualTo("slow");
        assertThat(leadership.lost).isNotDone();

        stalled = true;
        assertThat(leadership.lost).succeedsWithin(Duration.ofMinutes(1));
    }

    @Test
    void closingGivesTheLeaseUp() {
        assertThat(leadership.won).succeedsWithin(Duration.ofMinutes(1));
        ZonedDateTime acquired = lease().getRenewTime();
        await().atMost(Duration.ofMinutes(1)).until(() -> lease().getRenewTime().isAfter(acquired));
        leadership.close();
        assertThat(lease().getLeaseDurationSeconds())
                .as("how long the next must wait")
                .isOne();
    }

    @Test
    void aReplicaThatIsLateYieldsToOneThatHasTakenOver() {
        stallOnceLeading();
        try (Leadership other = new Leadership(client, "default", "other", Map.of("said", "so"), LEASE, PATIENCE)) {
            assertThat(other.won).succeedsWithin(Duration.ofMinutes(1));
            stalled = false;
            assertThat(leadership.lost).succeedsWithin(Duration.ofMinutes(1));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 1})
    void aDeadLeadersLeaseRunsOutByThisReplicasOwnWatchWhateverTheClocksSay(int hoursAhead) {
        assertThat(leadership.won).succeedsWithin(Duration.ofMinutes(1));
        leadership.close();
        client.leases()
                .inNamespace("default")
                .withName(Names.OPERATOR_LEASE)
                .edit(lease -> lease.edit()
                        .editSpec()
                        .withHolderIdentity("dead")
                        .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC).plusHours(hoursAhead))
                        .endSpec()
                        .build());

        try (Leadership next = new Leadership(client, "default", "next", Map.of("said", "so"), LEASE, PATIENCE)) {
            assertThatThrownBy(() -> next.won.get(LEASE.toMillis() / 2, MILLISECONDS))
                    .isInstanceOf(TimeoutException.class);
            assertThat(next.won).succeedsWithin(Duration.ofMinutes(1));
        }
    }
}
