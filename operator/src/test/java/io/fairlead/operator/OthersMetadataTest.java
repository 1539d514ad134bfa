package io.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a backup tool or another controller puts on a claim. */
class OthersMetadataTest {
    private static final String ADDRESS = "192.0.2.1";

    private final ConditionFactory eventually = await().atMost(Duration.ofSeconds(60));
    private final KubernetesClient client = MockCluster.start();
    private final Resource<AddressClaim> claim =
            client.resources(AddressClaim.class).withName(ADDRESS);
    private final ServiceController controller = new ServiceController(
            client,
            Names.DEFAULT_NAMESPACE,
            List.of(new BareMetalProvider()),
            ServiceClasses.DEFAULT,
            new PrometheusRegistry());

    @AfterEach
    void stop() {
        controller.close();
    }

    private Service serve(String name) {
        Service service = MockCluster.addService(client, name, null);
        eventually.untilAsserted(
                () -> assertThat(Services.ingress(client.resource(service).get()))
                        .extracting(LoadBalancerIngress::getIp)
                        .containsExactly(ADDRESS));
        return service;
    }

    private void assertKept() {
        ObjectMeta meta = claim.get().getMetadata();
        assertThat(meta.getLabels()).containsKey("backup");
        assertThat(meta.getAnnotations()).containsKey("example.com/note");
        assertThat(meta.getFinalizers()).containsExactly("example.com/hold");
        assertThat(meta.getOwnerReferences()).hasSize(1);
    }

    @Test
    void itSurvivesAndAFinalizerKeepsTheAddressFromNobody() {
        MockCluster.addPool(client, ADDRESS);
        Service first = serve("first");
        eventually.until(() -> {
            AddressClaim marked = claim.get();
            marked.getMetadata().getLabels().put("backup", "daily");
            marked.getMetadata().getAnnotations().put("example.com/note", "");
            marked.addFinalizer("example.com/hold");
            marked.addOwnerReference(new OwnerReference("v1", null, null, "Namespace", "theirs", "theirs"));
            return Writes.unlessStale(client.resource(marked)::update).isPresent();
        });

        client.resource(first).delete();
        eventually.until(() -> claim.get().getMetadata().getAnnotations().containsKey(Names.RESERVED));
        assertKept();

        serve("second");
        assertKept();
        assertThat(claim.get().getMetadata().getAnnotations()).doesNotContainKey(Names.RESERVED);
        assertThat(claim.get().getSpec().services().getFirst().name()).isEqualTo("second");
    }
}
