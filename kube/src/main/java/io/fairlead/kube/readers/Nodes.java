package io.fairlead.kube.readers;

import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fairlead.cluster.facts.KubernetesNode;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Optional;

/** Reads Nodes. */
public final class Nodes {
    private Nodes() {}

    public static KubernetesNode facts(Node node) {
        NodeStatus status = requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        Optional<NodeCondition> notReady =
                condition(status, "Ready").filter(ready -> !"True".equals(ready.getStatus()));
        return new KubernetesNode(
                node.getMetadata().getName(),
                node.getMetadata().getLabels(),
                node.isMarkedForDeletion()
                        || (node.getSpec() != null
                                && Boolean.TRUE.equals(node.getSpec().getUnschedulable())),
                status.getAddresses().stream()
                        .flatMap(each -> Ip.tryParse(each.getAddress()).stream())
                        .toList(),
                notReady.map(ready -> "False".equals(ready.getStatus())
                                ? KubernetesNode.Readiness.NOT_READY
                                : KubernetesNode.Readiness.UNKNOWN)
                        .orElse(KubernetesNode.Readiness.READY),
                condition(status, "NetworkUnavailable")
                        .filter(each -> "True".equals(each.getStatus()))
                        .isPresent(),
                notReady.filter(Nodes::tellsOfShutdown).isPresent());
    }

    /** The type is InternalIP or ExternalIP. */
    public static List<Ip> addresses(NodeStatus status, String type) {
        return status.getAddresses().stream()
                .filter(each -> type.equals(each.getType()))
                .flatMap(each -> Ip.tryParse(each.getAddress()).stream())
                .toList();
    }

    /** These words are the kubelet's only sign of it. Kubernetes documents them as the reason, and writes them in the message. */
    private static boolean tellsOfShutdown(NodeCondition ready) {
        return (ready.getReason() + ready.getMessage()).contains("node is shutting down");
    }

    private static Optional<NodeCondition> condition(NodeStatus status, String type) {
        return status.getConditions().stream()
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }
}
