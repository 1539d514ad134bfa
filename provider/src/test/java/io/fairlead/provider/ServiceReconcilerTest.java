package io.fairlead.provider;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.operator.MockCluster;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.operator.provider.Outcome;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ServiceReconcilerTest {
    private static final String CLASS = "example.com/counting";

    private final KubernetesClient client = MockCluster.start();
    private final EventRecorder events = new EventRecorder(client, "test");
    private final ServiceReconciler reconciler = new ServiceReconciler(
            client,
            List.of(countingProvider()),
            ServiceClasses.only(CLASS),
            new BackendNodes(() -> {}),
            new Resyncs(),
            events,
            new ServiceMetrics(new PrometheusRegistry(), Stream::empty));
    private final Service unserved = MockCluster.addService(client, "web", CLASS);
    private Outcome outcome = Outcome.serving(new LoadBalancerStatus(), "Served.");
    private int calls;

    private LoadBalancerProvider countingProvider() {
        return (LoadBalancerProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {LoadBalancerProvider.class},
                (self, method, args) -> switch (method.getName()) {
                    case "loadBalancerClass" -> CLASS;
                    case "holdsOutsideResources", "needsNodePorts" -> false;
                    case "equals" -> true;
                    case "ensure" -> {
                        calls++;
                        yield outcome;
                    }
                    default -> InvocationHandler.invokeDefault(self, method, args);
                });
    }

    private boolean asksTheProviderAbout(Service service) {
        int before = calls;
        reconciler.reconcile(service, false);
        return calls > before;
    }

    @AfterEach
    void stop() {
        events.close();
    }

    @Test
    void aServiceIsPassedOverUntilTheWatchBringsBackTheWrite() {
        assertThat(asksTheProviderAbout(unserved)).isTrue();
        assertThat(asksTheProviderAbout(unserved)).isFalse();
        assertThat(asksTheProviderAbout(client.resource(unserved).get())).isTrue();
    }

    @Test
    void aServiceThatARestoreOfEtcdSetBackIsServedAgain() {
        asksTheProviderAbout(unserved);
        asksTheProviderAbout(client.resource(unserved).get());

        assertThat(asksTheProviderAbout(unserved)).isTrue();
    }

    @Test
    void aNamesakeInARebuiltClusterIsServedDespiteItsLowerVersion() {
        asksTheProviderAbout(unserved);

        assertThat(asksTheProviderAbout(unserved.edit()
                        .editMetadata()
                        .withUid("other")
                        .endMetadata()
                        .build()))
                .isTrue();
    }

    @Test
    void aStandingFaultIsToldAgainBeforeMicrok8sDropsItsEvent() {
        outcome = Outcome.refused("NoRoom", "There is no room.");

        assertThat(reconciler.reconcile(unserved, false).getScheduleDelay())
                .hasValueSatisfying(delay ->
                        assertThat(Duration.ofMillis(delay)).isBetween(Duration.ofMinutes(1), Duration.ofSeconds(270)));
    }
}
