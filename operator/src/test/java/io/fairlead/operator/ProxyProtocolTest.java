package io.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fairlead.api.Names;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pods that believe a PROXY header are never left to kube-proxy. No balancer runs here. */
class ProxyProtocolTest {
    private final ConditionFactory eventually = await().atMost(Duration.ofSeconds(60));
    private final KubernetesClient client = MockCluster.start();
    private final Resource<Service> web =
            client.services().inNamespace("default").withName("web");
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

    private Condition create(Map<String, String> annotations, String... protocols) {
        MockCluster.addPool(client, "192.0.2.1");
        var spec = new ServiceBuilder()
                .withNewMetadata()
                .withNamespace("default")
                .withName("web")
                .withAnnotations(annotations)
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer");
        for (String protocol : protocols) {
            spec.addNewPort().withPort(80).withProtocol(protocol).endPort();
        }
        client.resource(spec.endSpec().build()).create();
        return eventually
                .until(() -> Services.condition(web.get(), Names.BALANCED), Optional::isPresent)
                .orElseThrow();
    }

    private void annotate(Map<String, String> annotations) {
        eventually.until(() -> {
            Service service = web.get();
            service.getMetadata().setAnnotations(annotations);
            return Writes.unlessStale(client.resource(service)::update).isPresent();
        });
    }

    private String ipMode() {
        return Services.ingress(web.get()).getFirst().getIpMode();
    }

    private Service shadow() {
        return client.services()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .list()
                .getItems()
                .getFirst();
    }

    private int listenPort() {
        return shadow().getSpec().getPorts().getFirst().getTargetPort().getIntVal();
    }

    @ParameterizedTest
    @CsvSource({
        "v2, TCP, BalancerUnavailable, balancer",
        "v3, TCP, InvalidAnnotation, none",
        "v1, TCP SCTP, UnsupportedProtocol, none"
    })
    void theFirstStatusAlreadyRefuses(String value, String protocols, String reason, String selected) {
        Condition said = create(Map.of(BalanceOptions.PROXY_PROTOCOL, value), protocols.split(" ", -1));

        assertThat(ipMode()).isEqualTo("Proxy");
        assertThat(said.getReason()).isEqualTo(reason);
        assertThat(said.getMessage()).contains("connections are refused").doesNotContain("ignored");
        assertThat(Services.ingress(shadow()))
                .extracting(LoadBalancerIngress::getIp)
                .containsExactly("192.0.2.1");
        assertThat(shadow().getSpec().getSelector()).containsEntry("app.kubernetes.io/component", selected);
    }

    @ParameterizedTest
    @CsvSource({"v2, UDP", "off, TCP"})
    void podsThatExpectNoHeaderStayWithKubeProxy(String value, String protocol) {
        create(Map.of(BalanceOptions.PROXY_PROTOCOL, value), protocol);

        assertThat(ipMode()).isEqualTo("VIP");
    }

    @Test
    void aBalancerThatHasNotHeardOfTheHeaderGetsNoConnection() {
        Map<String, String> balanced = Map.of(BalanceOptions.BALANCE, "round-robin");
        create(balanced, "TCP");
        int withoutHeader = listenPort();

        annotate(Map.of(BalanceOptions.PROXY_PROTOCOL, "v1"));
        eventually.until(this::ipMode, "Proxy"::equals);
        assertThat(listenPort()).isNotEqualTo(withoutHeader);

        annotate(balanced);
        eventually.until(this::ipMode, "VIP"::equals);
        eventually.until(() -> Services.ingress(shadow()).isEmpty());
    }

    @Test
    void aShadowThatAFinalizerKeepsLetsGoOfTheAddress() {
        create(Map.of(BalanceOptions.PROXY_PROTOCOL, "v1"), "TCP");
        eventually.until(() -> {
            Service held = shadow();
            held.addFinalizer("example.com/hold");
            return Writes.unlessStale(client.resource(held)::update).isPresent();
        });

        web.delete();

        eventually.until(() -> shadow().isMarkedForDeletion());
        assertThat(Services.ingress(shadow())).isEmpty();
    }
}
