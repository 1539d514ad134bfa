package io.fairlead.operator;

import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.operator.probe.ProbeResolver;
import io.fairlead.operator.provider.LoadBalancerProvider;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The operator process: waits to lead, then serves Services with every provider on the class path. */
public final class OperatorRole implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorRole.class);
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /**
     * How the operator is set up.
     *
     * @param identity this replica's name in the election
     * @param defaultClass as it was typed, or null if Services without a class are left alone
     */
    public record Settings(
            String namespace,
            String identity,
            List<String> alsoServedClasses,
            @Nullable String defaultClass) {}

    private final KubernetesClient client;
    private final Settings settings;
    private final PrometheusRegistry metrics;
    private final List<LoadBalancerProvider> providers;
    private final ServiceClasses classes;
    private final Leadership leadership;
    private final ProbeResolver probes;
    private volatile boolean closed;
    private volatile @Nullable ServiceController controller;

    public OperatorRole(
            KubernetesClient client, Settings settings, PrometheusRegistry metrics, ClassLoader providerJars) {
        this.client = client;
        this.settings = settings;
        this.metrics = metrics;
        this.probes = new ProbeResolver(client);
        this.providers = loadProviders(providerJars);
        this.classes = ServiceClasses.typed(
                providers.stream().map(LoadBalancerProvider::loadBalancerClass).toList(),
                settings.alsoServedClasses,
                settings.defaultClass);
        this.leadership =
                new Leadership(client, settings.namespace, settings.identity, classes.asAnnotations(), LEASE, PATIENCE);
        GaugeWithCallback.builder()
                .name("fairlead_operator_leader")
                .help("1 on the replica that is serving")
                .callback(gauge -> gauge.call(controller == null ? 0 : 1))
                .register(metrics);
    }

    private static List<LoadBalancerProvider> loadProviders(ClassLoader jars) {
        Map<String, LoadBalancerProvider> byClass = new TreeMap<>();
        for (LoadBalancerProvider provider : ServiceLoader.load(LoadBalancerProvider.class, jars)) {
            LoadBalancerProvider rival = byClass.put(provider.loadBalancerClass(), provider);
            if (rival != null) {
                throw new IllegalArgumentException("Both %s and %s serve the class %s. Remove one of them."
                        .formatted(
                                rival.getClass().getName(),
                                provider.getClass().getName(),
                                provider.loadBalancerClass()));
            }
        }
        return List.copyOf(byClass.values());
    }

    /** Returns true once it has been closed, or false if it lost the leadership. */
    public boolean run() {
        leadership.won.join();
        probes.start();
        controller = new ServiceController(client, settings.namespace, providers, classes, metrics);
        LOG.info(
                "Serving Services of class {}{}",
                Stream.concat(classes.providers().stream(), classes.alsoServed().stream())
                        .collect(joining(", ")),
                classes.defaultClass() == null ? "" : ", and those without a class as " + classes.defaultClass());
        leadership.lost.join();
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        ServiceController serving = controller;
        if (serving != null) {
            serving.close();
        }
        probes.close();
        leadership.close();
    }
}
