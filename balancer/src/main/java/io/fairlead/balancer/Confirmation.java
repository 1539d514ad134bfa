package io.fairlead.balancer;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.readers.ServiceSpecs;
import io.fairlead.model.time.Timers;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells the operator, in a Lease named after the node, which shadows this balancer serves. */
final class Confirmation implements AutoCloseable {
    static final Duration RENEWAL = Duration.ofMillis(Timers.IN_USE.renewalMs());

    private final KubernetesClient client;
    private final BalancerRole.Settings settings;
    private final RetriedTask due = new RetriedTask("confirm what is served", Duration.ofMillis(100), this::publish);
    private volatile @Nullable String serving;

    Confirmation(KubernetesClient client, BalancerRole.Settings settings) {
        this.client = client;
        this.settings = settings;
        if (!settings.node().isEmpty()) {
            due.start();
        }
    }

    void confirm(Stream<Service> shadows) {
        String now = shadows.map(ServiceSpecs::fingerprint).sorted().collect(joining(" "));
        if (!now.equals(serving)) {
            serving = now;
            renew();
        }
    }

    void renew() {
        due.request();
    }

    private void publish() {
        String now = serving;
        if (now == null) {
            return;
        }
        Lease lease = new LeaseBuilder()
                .withNewMetadata()
                .withNamespace(settings.namespace())
                .withName(Names.BALANCER_LEASE_PREFIX + settings.node())
                .addToAnnotations(Names.SERVING, now)
                .endMetadata()
                .withNewSpec()
                .withHolderIdentity(settings.pod())
                .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
                .endSpec()
                .build();
        if (!settings.podUid().isEmpty()) {
            lease.addOwnerReference(new OwnerReference("v1", null, null, "Pod", settings.pod(), settings.podUid()));
        }
        Writes.renew(client, lease);
    }

    @Override
    public void close() {
        due.close();
    }
}
