package io.fairlead.dist;

import io.fairlead.balancer.BalancerRole;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.health.HealthServer;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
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
            description = "This node's name, for the Events about unreachable pods.")
    private String node = "";

    @Option(
            names = "--drain-seconds",
            paramLabel = "SECONDS",
            description =
                    "How long open connections may take to finish when the balancer is stopped (default: ${DEFAULT-VALUE}).")
    private int drainSeconds = 60;

    @Override
    public Integer call() throws InterruptedException {
        if (drainSeconds < 0) {
            throw new UserError("--drain-seconds must be 0 or more, not " + drainSeconds + ".");
        }
        PrometheusRegistry registry = new PrometheusRegistry();
        try (HealthServer endpoints = role.serve(7482, registry)) {
            var balancer =
                    new BalancerRole(Clusters.connect(), role.namespace, Text.oneLine(node.strip(), 253), registry);
            balancer.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(balancer)));
            endpoints.markReady();
            balancer.run();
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
