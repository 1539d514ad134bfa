package io.fairlead.cli.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.Names;
import io.fairlead.cli.diagnosis.Backing;
import io.fairlead.cli.diagnosis.ServiceView;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.client.JsonApi.Reply;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.conditions.StatusTags;
import io.fairlead.provider.nodeports.PortFacts;
import io.fairlead.provider.nodeports.PortOwnership;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns Services, their EndpointSlices and their pods into the facts that a diagnosis needs. */
final class ServiceReader {
    private ServiceReader() {}

    static ServiceView view(JsonNode json) {
        Service service = Json.as(json, Service.class);
        ServiceSpec spec = service.getSpec();
        List<PortFacts.Port> ports = PortOwnership.read(service).ports();
        List<LoadBalancerIngress> ingress = Services.ingress(service);
        return new ServiceView(
                service.getMetadata().getNamespace(),
                service.getMetadata().getName(),
                spec.getType(),
                spec.getLoadBalancerClass(),
                spec.getExternalName(),
                spec.getClusterIPs(),
                ingress.stream()
                        .map(each -> each.getIp() != null ? each.getIp() : requireNonNullElse(each.getHostname(), ""))
                        .toList(),
                ingress.stream().anyMatch(each -> "Proxy".equals(each.getIpMode())),
                spec.getSelector(),
                service.getMetadata().getAnnotations(),
                IntStream.range(0, ports.size())
                        .mapToObj(i -> new ServiceView.Port(
                                requireNonNullElse(spec.getPorts().get(i).getName(), ""), ports.get(i)))
                        .toList(),
                new ServiceView.Traffic(
                        "Local".equals(spec.getExternalTrafficPolicy()),
                        "Local".equals(spec.getInternalTrafficPolicy()),
                        "ClientIP".equals(spec.getSessionAffinity()),
                        spec.getLoadBalancerSourceRanges()),
                json.path("spec").propertyStream().map(Map.Entry::getKey).collect(toSet()),
                json.at("/status/conditions")
                        .valueStream()
                        .map(Json::finding)
                        .filter(each -> Names.isOwnCondition(each.type()) || StatusTags.isTag(each.type()))
                        .toList());
    }

    static List<Backing.Endpoint> endpoints(Stream<JsonNode> slices) {
        return slices.flatMap(slice -> SliceEntry.of(Json.as(slice, EndpointSlice.class)))
                .map(entry -> new Backing.Endpoint(
                        entry.portName(),
                        entry.name(),
                        entry.node(),
                        entry.address(),
                        entry.port(),
                        !entry.serving()
                                ? Backing.State.NotReady
                                : entry.terminating() ? Backing.State.Terminating : Backing.State.Ready))
                .toList();
    }

    /** Reads the pods too, if the user may. */
    static Backing withPods(JsonApi api, ServiceView service, List<Backing.Endpoint> endpoints) {
        if (service.selector().isEmpty() || service.isAlias()) {
            return new Backing(endpoints, null, List.of());
        }
        String path = "api/v1/namespaces/" + service.namespace() + "/pods";
        Reply matching = api.list(
                path,
                "labelSelector",
                service.selector().entrySet().stream().map(Object::toString).collect(joining(",")));
        if (!matching.ok()) {
            return new Backing(endpoints, null, List.of());
        }
        List<Backing.Pod> pods = matching.items().map(ServiceReader::pod).toList();
        return new Backing(
                endpoints,
                pods,
                pods.isEmpty() ? api.page(path).items().map(ServiceReader::pod).toList() : List.of());
    }

    private static Backing.Pod pod(JsonNode pod) {
        boolean ready = pod.at("/status/conditions")
                .valueStream()
                .map(Json::finding)
                .anyMatch(each -> each.type().equals("Ready") && each.holds());
        String phase = pod.at("/status/phase").asText("Pending");
        String status = pod.at("/status/containerStatuses")
                .valueStream()
                .flatMap(container ->
                        Stream.ofNullable(container.at("/state/waiting/reason").textValue()))
                .findFirst()
                .orElse(phase.equals("Running") ? "running, but not ready" : phase);
        List<Backing.ContainerPort> ports = Stream.of("/spec/containers", "/spec/initContainers")
                .flatMap(containers -> pod.at(containers).valueStream())
                .flatMap(container -> container.path("ports").valueStream())
                .map(port -> new Backing.ContainerPort(
                        port.path("name").asText(),
                        port.path("containerPort").asInt(),
                        port.path("protocol").asText("TCP")))
                .toList();
        return new Backing.Pod(Json.name(pod), Json.map(pod.at("/metadata/labels")), ready, status, ports);
    }
}
