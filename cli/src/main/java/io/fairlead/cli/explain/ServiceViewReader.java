package io.fairlead.cli.explain;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.Names;
import io.fairlead.cli.diagnosis.ServicePods;
import io.fairlead.cli.diagnosis.ServiceView;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.provider.nodeports.PortFacts;
import io.fairlead.provider.nodeports.PortOwnership;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns Services, their EndpointSlices and their pods into the facts that a diagnosis needs. */
final class ServiceViewReader {
    private ServiceViewReader() {}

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
                Json.findings(json)
                        .filter(each -> Names.isOwnCondition(each.type()) || StatusTags.isTag(each.type()))
                        .toList());
    }

    static List<ServicePods.Endpoint> endpoints(Stream<JsonNode> slices) {
        return slices.flatMap(slice -> SliceEntry.of(Json.as(slice, EndpointSlice.class)))
                .map(entry -> new ServicePods.Endpoint(
                        entry.portName(),
                        entry.name(),
                        entry.node(),
                        entry.address(),
                        entry.port(),
                        !entry.serving()
                                ? ServicePods.State.NotReady
                                : entry.terminating() ? ServicePods.State.Terminating : ServicePods.State.Ready))
                .toList();
    }
}
