package io.fairlead.dist;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Contact;
import io.fairlead.kube.client.HostName;
import io.fairlead.kube.health.HealthServer;
import io.fairlead.model.text.UserError;
import io.fairlead.operator.OperatorRole;
import io.fairlead.operator.Preflight;
import io.fairlead.operator.StaleCrds;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "operator", description = "Assigns addresses to Services and manages their NodePorts.")
public final class OperatorCommand implements Callable<Integer> {
    @Mixin
    private RoleOptions role = new RoleOptions();

    @Option(
            names = "--serve-classless",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Whether Services without a loadBalancerClass are served (default: true).")
    private boolean servesClassless = true;

    @Option(
            names = "--identity",
            paramLabel = "NAME",
            defaultValue = "${env:POD_NAME}",
            description = "This replica's name in the leader election (default: the pod's name, else the machine's).")
    private @Nullable String identity;

    @Option(
            names = "--provider-jar",
            paramLabel = "FILE",
            description = "A jar with more LoadBalancerProviders. May be repeated.")
    private List<Path> providerJars = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        PrometheusRegistry registry = new PrometheusRegistry();
        ClassLoader jars = providerLoader();
        KubernetesClient client = Clusters.connect();
        HeapTrimmer.start();
        try (HealthServer endpoints = role.serve("operator", 7480, registry);
                Contact contact = new Contact(client)) {
            Preflight.check(client, role.namespace);
            StaleCrds.warn(client, registry);
            OperatorRole operator = create(client, registry, jars);
            Runtime.getRuntime().addShutdownHook(new Thread(operator::close));
            endpoints.beReadyWhile(contact::hears);
            if (operator.run()) {
                return 0;
            }
        }
        throw new UserError(
                "Lost the leadership: another operator has it, the API server was long out of reach, or etcd was restored. Stopping, so as to start afresh.");
    }

    private OperatorRole create(KubernetesClient client, PrometheusRegistry registry, ClassLoader jars) {
        // The same after a crash, so that the next process need not wait for the Lease to run out.
        String name = identity != null ? identity : HostName.read();
        try {
            return new OperatorRole(
                    client, new OperatorRole.Settings(role.namespace, name, servesClassless), registry, jars);
        } catch (ServiceConfigurationError | IllegalArgumentException broken) {
            throw new UserError("Cannot load the providers: " + broken.getMessage());
        }
    }

    private ClassLoader providerLoader() throws IOException {
        List<URL> urls = new ArrayList<>();
        for (Path jar : providerJars) {
            if (!Files.isReadable(jar)) {
                throw new UserError("Cannot read the provider jar " + jar + ".");
            }
            urls.add(jar.toUri().toURL());
        }
        return new URLClassLoader(urls.toArray(URL[]::new), getClass().getClassLoader());
    }
}
