package io.fairlead.provider.nodeports;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.kube.client.Writes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@link NodePortPlan}s. */
public final class NodePortManager {
    private static final Logger LOG = LoggerFactory.getLogger(NodePortManager.class);
    private static final int MAX_REFUSED_PORTS = 16;

    /** Nothing tells when the cluster's range is widened, so a refused range is tried again. */
    private static final Duration COMPLAINT_LIFE = Duration.ofSeconds(5);

    private record Complaint(String words, long sinceNanos) {}

    private final KubernetesClient client;
    private final Supplier<Stream<Service>> services;
    /** Ranges whose free ports the API server has refused, with its words. */
    private final Map<PortRange, Complaint> outsideCluster = new ConcurrentHashMap<>();

    /** The ports of the changes that are being written, so that two Services do not choose the same free one. */
    private final List<Integer> underWay = new ArrayList<>();

    public NodePortManager(KubernetesClient client, Supplier<Stream<Service>> services) {
        this.client = client;
        this.services = services;
    }

    /** The condition, or empty if the ports have to change first. */
    public Optional<Finding> describe(
            Service service, List<LoadBalancerIngress> ingress, @Nullable NodePortPolicy policy, boolean needed) {
        PortFacts facts = PortOwnership.read(service);
        List<String> hosts = ingress.stream()
                .map(each -> each.getIp() != null ? each.getIp() : each.getHostname())
                .toList();
        return plan(facts, policy, needed, Set.of()) instanceof NodePortPlan.Settled settled
                ? Optional.of(Hops.describe(
                        hosts, facts, needed, isGuarded(service, ingress) ? settled.besideTheBalancer(facts) : settled))
                : Optional.empty();
    }

    /** Whether the pods believe a PROXY header, and are meant to be reached through Fairlead's balancer alone. */
    private static boolean isGuarded(Service service, List<LoadBalancerIngress> ingress) {
        return !ingress.isEmpty()
                && Services.expectsProxyHeader(service)
                && Services.condition(service, Names.BALANCED).isPresent();
    }

    private NodePortPlan plan(PortFacts facts, @Nullable NodePortPolicy policy, boolean needed, Set<Integer> refused) {
        AtomicBoolean moving = new AtomicBoolean();
        NodePortPlan plan = NodePortPlan.of(facts, policy, needed, () -> {
            moving.set(true);
            return Stream.concat(refused.stream(), services.get().flatMap(NodePortManager::nodePorts))
                    .collect(toSet());
        });
        outsideCluster.values().removeIf(each -> System.nanoTime() - each.sinceNanos > COMPLAINT_LIFE.toNanos());
        String complaint = PortRange.of(policy)
                .map(outsideCluster::get)
                .map(Complaint::words)
                .orElse(null);
        return moving.get() && complaint != null
                ? new NodePortPlan.Settled(
                        Reason.NodePortRangeExhausted,
                        "The API server refuses the free ports of the pool's nodePorts.range, so the ports stay where they are. It must lie within the cluster's NodePort range. The server says: %s."
                                .formatted(complaint))
                : plan;
    }

    private static List<Integer> nodePorts(NodePortPlan.Change change) {
        return change.ports().stream()
                .flatMap(port -> Stream.ofNullable(port.nodePort()))
                .toList();
    }

    private static Stream<Integer> nodePorts(Service service) {
        ServiceSpec spec = service.getSpec();
        return Stream.concat(
                        spec.getPorts().stream().map(ServicePort::getNodePort),
                        Stream.of(spec.getHealthCheckNodePort()))
                .filter(Objects::nonNull);
    }

    /** Returns whether to look again soon. */
    public boolean change(Service service, @Nullable NodePortPolicy policy, boolean needed) {
        PortFacts facts = PortOwnership.read(service);
        Map<Integer, String> refused = new LinkedHashMap<>();
        while (refused.size() < MAX_REFUSED_PORTS
                && reserve(facts, policy, needed, refused.keySet()) instanceof NodePortPlan.Change change) {
            try {
                Writes.unlessStale(() -> patch(service, change)).ifPresent(this::disown);
                return false;
            } catch (KubernetesClientException failure) {
                Map<Integer, String> ports = refusedPorts(failure, change);
                if (refused.keySet().containsAll(ports.keySet())) {
                    throw failure;
                }
                refused.putAll(ports);
            } finally {
                unreserve(change);
            }
        }
        complainIfOutside(policy, refused);
        return true;
    }

    /** Returns the ports that the API server found invalid, each with its words. */
    private static Map<Integer, String> refusedPorts(KubernetesClientException failure, NodePortPlan.Change change) {
        Status status = failure.getStatus();
        List<StatusCause> causes = status == null || status.getDetails() == null
                ? List.of()
                : status.getDetails().getCauses();
        Map<Integer, String> refused = new LinkedHashMap<>();
        for (StatusCause cause : causes) {
            for (int i = 0; i < change.ports().size(); i++) {
                Integer port = change.ports().get(i).nodePort();
                if (port != null
                        && "FieldValueInvalid".equals(cause.getReason())
                        && ("spec.ports[" + i + "].nodePort").equals(cause.getField())) {
                    refused.put(port, Text.oneLine(String.valueOf(cause.getMessage()), 200));
                }
            }
        }
        return refused;
    }

    /**
     * A port that is taken has the same cause as one outside the cluster's range. But a port between two that are in
     * use is inside that range, and so was only taken a moment ago.
     */
    private void complainIfOutside(@Nullable NodePortPolicy policy, Map<Integer, String> refused) {
        if (refused.isEmpty()) {
            return;
        }
        IntSummaryStatistics inUse = services.get()
                .flatMap(NodePortManager::nodePorts)
                .mapToInt(Integer::intValue)
                .summaryStatistics();
        refused.entrySet().stream()
                .filter(port -> port.getKey() < inUse.getMin() || port.getKey() > inUse.getMax())
                .findFirst()
                .ifPresent(port -> PortRange.of(policy)
                        .ifPresent(
                                range -> outsideCluster.put(range, new Complaint(port.getValue(), System.nanoTime()))));
    }

    private synchronized NodePortPlan reserve(
            PortFacts facts, @Nullable NodePortPolicy policy, boolean needed, Set<Integer> refused) {
        Set<Integer> unavailable = new HashSet<>(refused);
        unavailable.addAll(underWay);
        NodePortPlan plan = plan(facts, policy, needed, unavailable);
        if (plan instanceof NodePortPlan.Change change) {
            underWay.addAll(nodePorts(change));
        }
        return plan;
    }

    private synchronized void unreserve(NodePortPlan.Change change) {
        nodePorts(change).forEach(underWay::remove);
    }

    private Service patch(Service service, NodePortPlan.Change change) {
        List<ServicePort> ports = IntStream.range(0, change.ports().size())
                .mapToObj(i -> service.getSpec()
                        .getPorts()
                        .get(i)
                        .edit()
                        .withNodePort(change.ports().get(i).nodePort())
                        .build())
                .toList();
        String moved = change.ports().stream()
                .filter(port -> port.chooser() == PortFacts.Chooser.FAIRLEAD && port.nodePort() != null)
                .map(port -> String.valueOf(port.nodePort()))
                .collect(joining(","));
        KubernetesSerialization json = client.getKubernetesSerialization();
        var patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata")
                .put("resourceVersion", service.getMetadata().getResourceVersion())
                .putObject("annotations")
                .put(Names.NODE_PORTS_RELEASED, change.turnedOff() ? "true" : null)
                .put(Names.NODE_PORTS_MOVED, moved.isEmpty() ? null : moved);
        patch.putObject("spec")
                .put("allocateLoadBalancerNodePorts", change.allocate())
                .set("ports", json.convertValue(ports, JsonNode.class));
        // A JSON merge patch replaces the list whole. A strategic one would mix up TCP and UDP on one port.
        PatchContext context = new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager(PortOwnership.FIELD_MANAGER)
                .build();
        Service patched = client.resource(service).patch(context, patch.toString());
        LOG.info(
                "{}: NodePorts changed from {} to {}",
                Services.key(service),
                nodePorts(service).toList(),
                nodePorts(patched).toList());
        return patched;
    }

    /** Gives up ownership of what was changed, so that no later server-side apply of the user's meets a conflict. */
    public void disown(Service service) {
        List<ManagedFieldsEntry> all = service.getMetadata().getManagedFields();
        List<ManagedFieldsEntry> others = all.stream()
                .filter(entry -> !PortOwnership.FIELD_MANAGER.equals(entry.getManager()))
                .toList();
        if (others.size() < all.size() && !others.isEmpty()) {
            Service disowned = service.edit()
                    .editMetadata()
                    .withManagedFields(others)
                    .endMetadata()
                    .build();
            Writes.unlessStale(() -> client.resource(disowned).update());
        }
    }
}
