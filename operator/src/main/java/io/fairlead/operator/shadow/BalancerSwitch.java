package io.fairlead.operator.shadow;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.NodeSelectorBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.apps.DaemonSet;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.operator.provider.ProviderContext;
import java.time.Duration;
import java.util.Optional;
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

    /** The first release parked the pods with this required node affinity. */
    private static final NodeSelector FORMER_PARKING = new NodeSelectorBuilder()
            .addNewNodeSelectorTerm()
            .addNewMatchExpression()
            .withKey("fairlead.io/balancer-not-needed")
            .withOperator("Exists")
            .endMatchExpression()
            .endNodeSelectorTerm()
            .build();

    private record Seen(boolean parked, boolean parkedByAffinity) {
        static Seen in(PodSpec pod) {
            return new Seen(
                    NO_NODE.equals(pod.getNodeName()),
                    Optional.ofNullable(pod.getAffinity())
                            .map(Affinity::getNodeAffinity)
                            .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                            .filter(FORMER_PARKING::equals)
                            .isPresent());
        }
    }

    private final ProviderContext context;
    private final BooleanSupplier needed;
    private final WorkQueue<String> work =
            new WorkQueue<>("start or stop the balancer's pods", Duration.ofMillis(100), _ -> flip());
    private final Watches watches;

    /** Null while there is no DaemonSet. */
    private volatile @Nullable Seen seen;

    public BalancerSwitch(ProviderContext context, BooleanSupplier needed) {
        this.context = context;
        this.needed = needed;
        watches = new Watches(context.client());
    }

    public void start() {
        watches.add(
                DaemonSet.class,
                context.client()
                        .apps()
                        .daemonSets()
                        .inNamespace(context.namespace())
                        .withField("metadata.name", NAME),
                daemonSet -> {
                    seen = Seen.in(daemonSet.getSpec().getTemplate().getSpec());
                    review();
                },
                _ -> seen = null);
        work.start();
    }

    public void review() {
        work.add(NAME);
    }

    private void flip() {
        boolean wanted = needed.getAsBoolean();
        Seen now = seen;
        if (now != null && (now.parked == wanted || now.parkedByAffinity)) {
            ObjectNode patch = JsonNodeFactory.instance.objectNode();
            ObjectNode pod = patch.withObject("/spec/template/spec").put("nodeName", wanted ? null : NO_NODE);
            if (now.parkedByAffinity) {
                pod.withObject("/affinity/nodeAffinity").putNull("requiredDuringSchedulingIgnoredDuringExecution");
            }
            context.client()
                    .apps()
                    .daemonSets()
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
