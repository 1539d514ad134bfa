package io.fairlead.dist;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.balancer.BalancerRole;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Contact;
import io.fairlead.kube.health.HealthServer;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "balancer",
        description = "Shares out the traffic of Services that have the annotation fairlead.io/balance.")
public final class BalancerCommand implements Callable<Integer> {
    @Mixin
    private RoleOptions role = new RoleOptions();

    @Option(
            names = "--node-name",
            paramLabel = "NAME",
            description = "This node's name, under which it confirms what it serves.")
    private String node = "";

    @Option(
            names = "--drain-seconds",
            paramLabel = "SECONDS",
            description =
                    "How long open connections may take to finish when the balancer is stopped (default: ${DEFAULT-VALUE}).")
    private int drainSeconds = 60;

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description =
                    "Where the Services are kept for a restart without the API server (default: ~/.local/state/fairlead/NODE).")
    private @Nullable Path stateFolder;

    @Override
    public Integer call() throws InterruptedException {
        if (drainSeconds < 0) {
            throw new UserError("--drain-seconds must be 0 or more, not " + drainSeconds + ".");
        }
        PrometheusRegistry registry = new PrometheusRegistry();
        String name = node.isBlank() ? "" : RoleOptions.nodeName(node);
        var settings = new BalancerRole.Settings(
                role.namespace,
                name,
                System.getenv().getOrDefault("POD_NAME", ""),
                System.getenv().getOrDefault("POD_UID", ""),
                RoleOptions.stateFolder(stateFolder, name));
        KubernetesClient client = Clusters.connect();
        try (HealthServer endpoints = role.serve("balancer", 7482, registry);
                Contact contact = new Contact(client)) {
            var balancer = new BalancerRole(client, settings, registry);
            balancer.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(balancer)));
            // Not by whether it hears: after an outage of the API server, every balancer would be taken out of service.
            endpoints.beReadyWhile(() -> !contact.isShutOut());
            balancer.keepRenewing(contact::hears);
            // Until the shutdown hook has drained it.
            Thread.currentThread().join();
            return 0;
        } catch (IOException cannotListen) {
            throw new UserError("Cannot listen for other balancers: " + Text.cause(cannotListen));
        }
    }

    private void stop(BalancerRole balancer) {
        try {
            balancer.stop(Duration.ofSeconds(drainSeconds));
        } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
        }
    }
}
