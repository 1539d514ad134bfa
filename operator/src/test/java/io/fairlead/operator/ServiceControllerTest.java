package io.fairlead.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.LoadBalancerIngressBuilder;
import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.readers.Claims;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.ServiceClasses;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServiceControllerTest {
    private final KubernetesClient client = MockCluster.start();
    private ServiceController controller;

    private void start(List<String> alsoServed, String defaultClass, LoadBalancerProvider... more) {
        if (controller != null) {
            controller.close();
        }
        List<LoadBalancerProvider> providers = Stream.concat(Stream.of(new BareMetalProvider()), Stream.of(more))
                .toList();
        ServiceClasses classes = ServiceClasses.typed(
                providers.stream().map(LoadBalancerProvider::loadBalancerClass).toList(), alsoServed, defaultClass);
        controller =
                new ServiceController(client, Names.DEFAULT_NAMESPACE, providers, classes, new PrometheusRegistry());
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
        start(List.of(), Names.L2_CLASS);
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
        controller = new ServiceController(
                client,
                Names.DEFAULT_NAMESPACE,
                List.of(broken),
                ServiceClasses.only("example.com/broken"),
                new PrometheusRegistry());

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
        controller = new ServiceController(
                client,
                Names.DEFAULT_NAMESPACE,
                List.of(slow),
                ServiceClasses.only("example.com/slow"),
                new PrometheusRegistry());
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
        start(List.of(), null);
        awaitReason(MockCluster.addService(client, "ours", Names.L2_CLASS), Reason.Assigned);
        assertThat(client.resource(classless).get()).isEqualTo(classless);
    }

    private void awaitShown(Service service, String address) {
        MockOperator.eventually()
                .untilAsserted(() -> assertThat(
                                Services.ingress(client.resource(service).get()))
                        .extracting(LoadBalancerIngress::getIp)
                        .containsExactly(address));
    }

    private void awaitClaimReserved(String address, boolean reserved) {
        MockOperator.eventually()
                .until(() -> Optional.ofNullable(client.resources(AddressClaim.class)
                                .withName(address)
                                .get())
                        .filter(claim -> Claims.facts(claim).reserved() == reserved)
                        .isPresent());
    }

    @Test
    void aServiceOfAnotherClassKeepsItsAddressWhenItIsTakenOverAndWhenItIsLetGo() {
        MockCluster.addPool(client, "192.0.2.0/28");
        Service web = MockCluster.addService(client, "web", "metallb.io/metallb");
        client.resource(web.edit()
                        .withNewStatus()
                        .withNewLoadBalancer()
                        .addNewIngress()
                        .withIp("192.0.2.7")
                        .endIngress()
                        .endLoadBalancer()
                        .endStatus()
                        .build())
                .updateStatus();
        start(List.of("metallb.io/metallb"), null);
        awaitReason(web, Reason.Assigned);
        awaitShown(web, "192.0.2.7");

        start(List.of(), null);
        awaitClaimReserved("192.0.2.7", true);
        MockOperator.eventually()
                .until(() -> Services.conditions(client.resource(web).get()).isEmpty());
        assertThat(client.resource(web).get().getFinalizers()).isEmpty();
        awaitShown(web, "192.0.2.7");

        start(List.of("metallb.io/metallb"), null);
        awaitClaimReserved("192.0.2.7", false);
        awaitReason(web, Reason.Assigned);
        awaitShown(web, "192.0.2.7");
    }

    @Test
    void aServiceWithoutAClassFollowsTheDefaultClassThereAndBack() {
        AtomicBoolean built = new AtomicBoolean();
        LoadBalancerStatus appliance = new LoadBalancerStatus(
                List.of(new LoadBalancerIngressBuilder().withIp("198.51.100.1").build()));
        LoadBalancerProvider outside = (LoadBalancerProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LoadBalancerProvider.class},
                (self, method, args) -> switch (method.getName()) {
                    case "loadBalancerClass" -> "example.com/outside";
                    case "holdsOutsideResources" -> true;
                    case "needsNodePorts" -> false;
                    case "equals" -> args[0] instanceof Proxy;
                    case "get" -> Optional.of(appliance).filter(_ -> built.get());
                    case "ensureDeleted" -> built.getAndSet(false);
                    case "ensure" -> {
                        built.set(true);
                        yield Outcome.serving(appliance, "Served.");
                    }
                    default -> InvocationHandler.invokeDefault(self, method, args);
                });
        MockCluster.addPool(client, "192.0.2.1");
        Service web = MockCluster.addService(client, "web", null);
        start(List.of(), Names.L2_CLASS, outside);
        awaitShown(web, "192.0.2.1");
        assertThat(Services.condition(client.resource(web).get(), Names.ANNOUNCED))
                .isPresent();

        start(List.of(), "example.com/outside", outside);
        awaitShown(web, "198.51.100.1");
        awaitClaimReserved("192.0.2.1", true);
        assertThat(Services.condition(client.resource(web).get(), Names.ANNOUNCED))
                .isEmpty();
        assertThat(client.resource(web).get().getFinalizers()).hasSize(1);

        start(List.of(), Names.L2_CLASS, outside);
        awaitShown(web, "192.0.2.1");
        assertThat(client.resource(web).get().getFinalizers()).isEmpty();
        assertThat(built).isFalse();
    }
}
