package io.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.kube.readers.Services;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServiceControllerTest {
    private final KubernetesClient client = MockCluster.start();
    private ServiceController controller;

    private void start(String defaultClass) {
        controller = new ServiceController(
                client,
                Names.DEFAULT_NAMESPACE,
                List.of(new BareMetalProvider()),
                defaultClass,
                new PrometheusRegistry());
    }

    @AfterEach
    void stop() {
        controller.close();
    }

    private void awaitReason(Service service, Reason reason) {
        await().atMost(Duration.ofSeconds(60)).untilAsserted(() -> {
            assertThat(Services.condition(client.resource(service).get(), Names.ADDRESS_ASSIGNED))
                    .map(Condition::getReason)
                    .contains(reason.name());
            assertThat(client.v1().events().inNamespace("default").list().getItems())
                    .anyMatch(event -> event.getReason().equals(reason.name())
                            && event.getInvolvedObject()
                                    .getName()
                                    .equals(service.getMetadata().getName()));
        });
    }

    @Test
    void aServiceWaitsWithAReasonAndIsServedAsSoonAsAnAddressExists() {
        start(Names.L2_CLASS);
        Service first = MockCluster.addService(client, "first", null);
        awaitReason(first, Reason.NoPool);
        MockCluster.addPool(client, "192.0.2.1");
        awaitReason(first, Reason.Assigned);
        Service second = MockCluster.addService(client, "second", Names.L2_CLASS);
        awaitReason(second, Reason.PoolExhausted);
        client.resource(first).delete();
        awaitReason(second, Reason.Assigned);
        assertThat(Services.ingress(client.resource(second).get()))
                .extracting(LoadBalancerIngress::getIp)
                .containsExactly("192.0.2.1");
    }

    @Test
    void aProviderThatCannotBeLinkedIsReportedAndTriedAgain() {
        AtomicInteger calls = new AtomicInteger();
        LoadBalancerProvider broken = (LoadBalancerProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LoadBalancerProvider.class},
                (self, method, args) -> switch (method.getName()) {
                    case "loadBalancerClass" -> "example.com/broken";
                    case "holdsOutsideResources" -> false;
                    case "equals" -> true;
                    case "ensure" -> throw new NoClassDefFoundError("com/example/Library" + calls.incrementAndGet());
                    default -> InvocationHandler.invokeDefault(self, method, args);
                });
        controller =
                new ServiceController(client, Names.DEFAULT_NAMESPACE, List.of(broken), null, new PrometheusRegistry());

        awaitReason(MockCluster.addService(client, "web", "example.com/broken"), Reason.ProviderFailed);

        await().atMost(Duration.ofSeconds(60)).until(() -> calls.get() > 2);
    }

    @Test
    void aServiceThatIsCreatedWhileItsNamesakeIsBeingDeletedIsServed() {
        CompletableFuture<Void> deleting = new CompletableFuture<>();
        CompletableFuture<Void> mayFinish = new CompletableFuture<>();
        LoadBalancerProvider slow = (LoadBalancerProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LoadBalancerProvider.class},
                (self, method, args) -> switch (method.getName()) {
                    case "loadBalancerClass" -> "example.com/slow";
                    case "holdsOutsideResources", "needsNodePorts" -> false;
                    case "equals" -> true;
                    case "get" -> Optional.of(new LoadBalancerStatus());
                    case "ensure" -> Outcome.serving(new LoadBalancerStatus(), "Served.");
                    case "ensureDeleted" -> deleting.complete(null) ? mayFinish.join() : null;
                    default -> InvocationHandler.invokeDefault(self, method, args);
                });
        controller =
                new ServiceController(client, Names.DEFAULT_NAMESPACE, List.of(slow), null, new PrometheusRegistry());
        Service first = MockCluster.addService(client, "web", "example.com/slow");
        awaitReason(first, Reason.Assigned);
        client.resource(first).delete();
        assertThat(deleting).succeedsWithin(Duration.ofSeconds(60));

        Service second = MockCluster.addService(client, "web", "example.com/slow");
        // Events come in order, so by now the controller has heard of the second.
        awaitReason(MockCluster.addService(client, "later", "example.com/slow"), Reason.Assigned);
        mayFinish.complete(null);

        awaitReason(second, Reason.Assigned);
    }

    @Test
    void classlessServicesCanBeLeftToAnotherBalancer() {
        MockCluster.addPool(client, "192.0.2.0/28");
        Service classless = MockCluster.addService(client, "classless", null);
        start(null);
        awaitReason(MockCluster.addService(client, "ours", Names.L2_CLASS), Reason.Assigned);
        assertThat(client.resource(classless).get()).isEqualTo(classless);
    }
}
