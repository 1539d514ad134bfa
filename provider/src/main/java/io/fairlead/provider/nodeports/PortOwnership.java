package io.fairlead.provider.nodeports;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fairlead.api.Names;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Services;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tells what the user wrote about a Service's NodePorts from what Kubernetes and Fairlead filled in. */
public final class PortOwnership {
    static final String FIELD_MANAGER = "fairlead-node-ports";
    private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
    private static final String ALLOCATE = "allocateLoadBalancerNodePorts";

    private PortOwnership() {}

    public static PortFacts read(Service service) {
        ServiceSpec spec = service.getSpec();
        Map<String, String> annotations = service.getMetadata().getAnnotations();
        List<ManagedFieldsEntry> managers = service.getMetadata().getManagedFields().stream()
                .filter(entry -> !FIELD_MANAGER.equals(entry.getManager()) && entry.getFieldsV1() != null)
                .toList();
        JsonNode applied =
                lastApplied(annotations.getOrDefault(LAST_APPLIED, "{}")).path("spec");
        List<String> moved =
                List.of(annotations.getOrDefault(Names.NODE_PORTS_MOVED, "").split(",", -1));

        List<PortFacts.Port> ports = new ArrayList<>();
        for (ServicePort port : spec.getPorts()) {
            String key = "k:{\"port\":" + port.getPort() + ",\"protocol\":\"" + Services.protocol(port) + "\"}";
            Integer nodePort = port.getNodePort();
            // The server allocates after it records ownership, so a port that it chose has no owner. With no
            // record at all, nothing can be told, and nothing is touched.
            boolean pinned = managers.isEmpty()
                    || managers.stream().anyMatch(entry -> owns(entry, "f:spec", "f:ports", key, "f:nodePort"))
                    || applied.path("ports")
                            .valueStream()
                            .anyMatch(each ->
                                    nodePort != null && each.path("nodePort").asInt() == nodePort);
            PortFacts.Chooser chooser = pinned
                    ? PortFacts.Chooser.USER
                    : moved.contains(String.valueOf(nodePort))
                            ? PortFacts.Chooser.FAIRLEAD
                            : PortFacts.Chooser.KUBERNETES;
            String target = port.getTargetPort() == null
                    ? port.getPort().toString()
                    : port.getTargetPort().getValue().toString();
            ports.add(new PortFacts.Port(port.getPort(), Services.protocol(port), target, nodePort, chooser));
        }
        boolean allocate = requireNonNullElse(spec.getAllocateLoadBalancerNodePorts(), true);
        // Every write but a server-side apply also comes to own the defaults, so owning "true" proves nothing there.
        boolean allocateIsUsers = applied.has(ALLOCATE)
                || managers.stream()
                        .filter(entry -> !allocate || "Apply".equals(entry.getOperation()))
                        .anyMatch(entry -> owns(entry, "f:spec", "f:" + ALLOCATE));
        return new PortFacts(
                List.copyOf(ports),
                allocate,
                allocateIsUsers,
                annotations.containsKey(Names.NODE_PORTS_RELEASED),
                spec.getHealthCheckNodePort(),
                spec.getExternalName() != null);
    }

    private static boolean owns(ManagedFieldsEntry entry, String... path) {
        Object node = entry.getFieldsV1().getAdditionalProperties();
        for (String step : path) {
            node = node instanceof Map<?, ?> fields ? fields.get(step) : null;
        }
        return node != null;
    }

    private static JsonNode lastApplied(String json) {
        try {
            return Json.MAPPER.readTree(json);
        } catch (IOException notKubectls) {
            return Json.MAPPER.missingNode();
        }
    }
}
