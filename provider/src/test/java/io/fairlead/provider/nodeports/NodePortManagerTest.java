package io.fairlead.provider.nodeports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.FieldsV1;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodePortPolicy;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class NodePortManagerTest {
    private static final String PATH = "/api/v1/namespaces/test/services/web?fieldManager=fairlead-node-ports";
    private static final NodePortPolicy LOW = new NodePortPolicy(NodePortPolicy.Policy.Keep, "20000-20009");

    private final KubernetesMockServer server = new KubernetesMockServer(false);
    private final Service service = new ServiceBuilder()
            .withNewMetadata()
            .withNamespace("test")
            .withName("web")
            .withResourceVersion("1")
            .addNewManagedField()
            .withManager("kubectl")
            .withFieldsV1(new FieldsV1())
            .endManagedField()
            .endMetadata()
            .withNewSpec()
            .addNewPort()
            .withPort(80)
            .withNodePort(31000)
            .endPort()
            .endSpec()
            .build();

    @BeforeEach
    void start() {
        server.init(InetAddress.getLoopbackAddress(), 0);
    }

    private void refuse(int times, String field, String words) {
        var refusal = new StatusBuilder()
                .withCode(422)
                .withNewDetails()
                .addNewCause(field, words, "FieldValueInvalid")
                .endDetails()
                .build();
        server.expect().patch().withPath(PATH).andReturn(422, refusal).times(times);
        server.expect().patch().withPath(PATH).andReturn(200, service).once();
    }

    @Test
    void aPortThatWasJustTakenIsPassedOver() throws InterruptedException {
        refuse(1, "spec.ports[0].nodePort", "any words");
        assertThat(new NodePortManager(server.createClient(), Stream::empty).change(service, LOW, false))
                .isFalse();
        assertThat(server.getLastRequest().getUtf8Body()).contains("\"nodePort\":20001");
    }

    @Test
    void portsBetweenTwoThatAreInUseAreNotBlamedOnTheRange() {
        refuse(10, "spec.ports[0].nodePort", "any words");
        Service lower = service.edit()
                .editSpec()
                .withHealthCheckNodePort(19000)
                .endSpec()
                .build();
        NodePortManager manager = new NodePortManager(server.createClient(), () -> Stream.of(lower));
        assertThat(manager.change(service, LOW, false)).isTrue();
        assertThat(manager.describe(service, List.of(), LOW, false)).isEmpty();
    }

    @Test
    void aRefusalOfAnotherFieldIsAFailure() {
        refuse(1, "spec.type", "provided port is already allocated");
        NodePortManager manager = new NodePortManager(server.createClient(), Stream::empty);
        assertThatThrownBy(() -> manager.change(service, LOW, false)).isInstanceOf(KubernetesClientException.class);
    }

    @Test
    void aRangeIsTriedAgainSinceTheClustersOwnMayHaveBeenWidened() throws InterruptedException {
        refuse(10, "spec.ports[0].nodePort", "The range of valid ports is 30000-32767");
        NodePortManager manager = new NodePortManager(server.createClient(), () -> Stream.of(service));

        assertThat(manager.change(service, LOW, false)).isTrue();
        assertThat(manager.describe(service, List.of(), LOW, false))
                .map(Finding::reason)
                .contains(Reason.NodePortRangeExhausted.name());

        await().atMost(Duration.ofSeconds(20))
                .until(() -> manager.describe(service, List.of(), LOW, false).isEmpty());
        assertThat(manager.change(service, LOW, false)).isFalse();
        assertThat(server.getLastRequest().getUtf8Body()).contains("\"nodePort\":20000");
    }
}
