package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.api.client.Watches;
import io.fairlead.api.client.WorkQueue;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the balancer's pods only while a Service needs them. A DaemonSet cannot be scaled to zero, so it is given a
 * node affinity that no node matches. The chart sets no affinity, so an upgrade leaves it as it is; the node
 * selector would not do, since server-side apply owns that map as a whole.
 */
final class BalancerSwitch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BalancerSwitch.class);
    private static final String NAME = "fairlead-balancer";
    private static final String PARKED = """
            {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [
              {"matchExpressions": [{"key": "fairlead.io/balancer-not-needed", "operator": "Exists"}]}]}}}""";

    private final ProviderContext context;
    private final BooleanSupplier needed;
    private final WorkQueue<String> work =
            new WorkQueue<>("start or stop the balancer's pods", Duration.ofMillis(100), _ -> flip());
    private final Watches watches;

    /** Null while there is no DaemonSet. */
    private volatile @Nullable Boolean running;

    BalancerSwitch(ProviderContext context, BooleanSupplier needed) {
        this.context = context;
        this.needed = needed;
        watches = new Watches(context.client());
    }

    void start() {
        watches.add(
                DaemonSet.class,
                context.client()
                        .apps()
                        .daemonSets()
                        .inNamespace(context.namespace())
                        .withField("metadata.name", NAME),
                daemonSet -> {
                    running = daemonSet.getSpec().getTemplate().getSpec().getAffinity() == null;
                    review();
                },
                _ -> running = null);
        work.start();
    }

    void review() {
        work.add(NAME);
    }

    private void flip() {
        boolean wanted = needed.getAsBoolean();
        if (Boolean.valueOf(!wanted).equals(running)) {
            String patch = "{\"spec\":{\"template\":{\"spec\":{\"affinity\":%s}}}}".formatted(wanted ? "null" : PARKED);
            context.client()
                    .apps()
                    .daemonSets()
                    .inNamespace(context.namespace())
                    .withName(NAME)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), patch);
            LOG.info(
                    wanted
                            ? "Starting the balancer's pods"
                            : "Stopping the balancer's pods, since no Service needs them");
        }
    }

    @Override
    public void close() {
        watches.close();
        work.close();
    }
}
