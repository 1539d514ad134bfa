package io.fairlead.operator.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.cluster.migration.ParkingMigration;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the balancer's pods only while a Service needs them. A DaemonSet cannot be scaled to zero, so its pods are tied
 * to a node that does not exist. The chart never sets that field, so no upgrade undoes it and no GitOps tool sees drift.
 */
public final class BalancerSwitch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BalancerSwitch.class);
    private static final String NAME = "fairlead-balancer";
    private static final String NO_NODE = "fairlead-balancer-not-needed";

    private final ProviderContext context;
    private final BooleanSupplier needed;
    private final RetriedTask work =
            new RetriedTask("start or stop the balancer's pods", Duration.ofMillis(100), this::flip);
    private final Watches watches;

    /** The spec of its pods, or null while there is no DaemonSet. */
    private volatile @Nullable JsonNode seen;

    public BalancerSwitch(ProviderContext context, BooleanSupplier needed) {
        this.context = context;
        this.needed = needed;
        watches = new Watches(context.client());
    }

    public void start() {
        watches.add(
                PlainDaemonSet.class,
                context.client()
                        .resources(PlainDaemonSet.class)
                        .inNamespace(context.namespace())
                        .withField("metadata.name", NAME),
                daemonSet -> {
                    seen = daemonSet.getSpec().at("/template/spec");
                    review();
                },
                _ -> seen = null);
        work.start();
    }

    public void review() {
        work.request();
    }

    private void flip() {
        boolean wanted = needed.getAsBoolean();
        JsonNode now = seen;
        if (now != null && (NO_NODE.equals(now.path("nodeName").asText()) == wanted || ParkingMigration.isIn(now))) {
            ObjectNode patch = JsonNodeFactory.instance.objectNode();
            ObjectNode pod = patch.withObject("/spec/template/spec").put("nodeName", wanted ? null : NO_NODE);
            if (ParkingMigration.isIn(now)) {
                ParkingMigration.removeBy(pod);
            }
            context.client()
                    .resources(PlainDaemonSet.class)
                    .inNamespace(context.namespace())
                    .withName(NAME)
                    .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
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
