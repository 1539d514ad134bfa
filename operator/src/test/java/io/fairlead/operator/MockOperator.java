package io.fairlead.operator;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** The whole operator, with its watches and queues, on a mock API server. The test plays the speakers. */
public final class MockOperator implements AutoCloseable {
    public final KubernetesClient client = MockCluster.start();
    public final PrometheusRegistry metrics = new PrometheusRegistry();

    private ServiceController controller = start(metrics);

    private ServiceController start(PrometheusRegistry registry) {
        return new ServiceController(
                client, Names.DEFAULT_NAMESPACE, List.of(new BareMetalProvider()), ServiceClasses.DEFAULT, registry);
    }

    /** Replaces the operator by one that knows only what is stored. Its metrics are not kept. */
    public void restart() {
        controller.close();
        controller = start(new PrometheusRegistry());
    }

    public static ConditionFactory eventually() {
        return await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(60));
    }

    /** Creates the resource, with a spec in YAML's flow style. */
    public <S> void create(CustomResource<S, ?> resource, String name, Class<S> type, String spec) {
        resource.getMetadata().setName(name);
        resource.setSpec(client.getKubernetesSerialization().unmarshal("---\n" + spec, type));
        client.resource(resource).create();
    }

    /** Adds a node that has a speaker with a Lease, and an address in 192.0.2.0/24. */
    public void addNode(String name, String address) {
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels("name", name)
                        .endMetadata()
                        .build())
                .create();
        client.resource(new LeaseBuilder()
                        .withNewMetadata()
                        .withNamespace(Names.DEFAULT_NAMESPACE)
                        .withName(Speaker.LEASE_PREFIX + name)
                        .endMetadata()
                        .withNewSpec()
                        .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC))
                        .endSpec()
                        .build())
                .create();
        Speaker speaker = new Speaker();
        speaker.getMetadata().setName(name);
        client.resource(speaker).create();
        setStatus(
                Speaker.class,
                name,
                "{interfaces: [{name: eth0, mac: '02:00:00:00:00:01', subnets: [%s/24], defaultRoute: true}]}"
                        .formatted(address));
    }

    /** Sets those fields of the status that the YAML names. */
    public void setStatus(Class<? extends HasMetadata> kind, String name, String status) {
        JsonNode patch = client.getKubernetesSerialization().unmarshal("---\nstatus: " + status, JsonNode.class);
        client.resources(kind)
                .withName(name)
                .subresource("status")
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
    }

    @Override
    public void close() {
        controller.close();
    }
}
