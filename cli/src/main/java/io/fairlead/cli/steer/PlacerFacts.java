package io.fairlead.cli.steer;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.v1beta1.BGPAdvertisement;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Json;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.Slices;
import io.fairlead.model.annotations.Shadow;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the placer needs beside the installation, from one look at the cluster.
 *
 * @param services by namespace/name
 */
record PlacerFacts(Topology topology, Map<String, ServiceFacts> services) {

    static PlacerFacts read(JsonApi api, Installation installation) {
        Map<String, ServiceFacts> services = new HashMap<>();
        Map<String, String> shadowByOrigin = new HashMap<>();
        all(api, "api/v1/services", Service.class).forEach(service -> {
            services.put(Services.key(service), Services.facts(service, installation.classes()));
            if (Shadow.CLASS.equals(service.getSpec().getLoadBalancerClass())
                    && !Services.ingress(service).isEmpty()) {
                shadowByOrigin.put(service.getMetadata().getAnnotations().get(Shadow.ORIGIN), Services.key(service));
            }
        });
        Map<String, List<Endpoints>> endpoints = all(
                        api, "apis/discovery.k8s.io/v1/endpointslices", EndpointSlice.class)
                .filter(slice -> !"FQDN".equals(slice.getAddressType()))
                .collect(groupingBy(Slices::serviceOf, mapping(Slices::endpoints, toList())));
        Map<String, Backends> backends = new HashMap<>();
        for (String service : services.keySet()) {
            List<Endpoints> entries = endpoints.getOrDefault(shadowByOrigin.getOrDefault(service, service), List.of());
            Backends.Way way = shadowByOrigin.containsKey(service) ? Backends.Way.BALANCED : Backends.Way.DIRECT;
            // Only routes depend on the families, and no route is planned here.
            backends.put(service, new Backends(way, entries, Long.MIN_VALUE, Set.of()));
        }
        return new PlacerFacts(
                new Topology(
                        installation.speakers(),
                        List.copyOf(installation.advertisements().values()),
                        backends,
                        Json.readable(
                                        api.list(JsonApi.FAIRLEAD + "bgpadvertisements")
                                                .items(),
                                        BGPAdvertisement.class)
                                .collect(toMap(each -> each.getMetadata().getName(), BGPAdvertisement::getSpec))),
                services);
    }

    private static <T> Stream<T> all(JsonApi api, String path, Class<T> kind) {
        return Json.readable(api.list(path).required().items(), kind);
    }
}
