package io.fairlead.operator.baremetal;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fairlead.api.Names;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.operator.allocation.AssignedMessage;
import io.fairlead.operator.allocation.Request;
import io.fairlead.operator.allocation.ServiceFacts;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Turns Services into what the allocator reads. */
final class Requests {
    private Requests() {}

    static ServiceFacts facts(Service service, boolean servesClassless) {
        ObjectMeta meta = service.getMetadata();
        List<Ip> addresses = Services.ingress(service).stream()
                .flatMap(each -> Ip.tryParse(each.getIp()).stream())
                .distinct()
                .toList();
        return new ServiceFacts(
                Services.key(service),
                meta.getUid(),
                meta.getResourceVersion(),
                Services.isServedBy(service, Names.L2_CLASS, servesClassless),
                Map.copyOf(meta.getLabels()),
                addresses);
    }

    static Request request(Service service, boolean servesClassless) {
        ObjectMeta meta = service.getMetadata();
        ServiceSpec spec = service.getSpec();
        List<Family> families =
                spec.getIpFamilies().stream().map(Family::valueOf).toList();
        String localTo = "Local".equals(spec.getExternalTrafficPolicy())
                ? meta.getNamespace() + "/"
                        + (spec.getSelector().isEmpty() ? meta.getName() : new TreeMap<>(spec.getSelector()).toString())
                : null;
        return new Request(
                meta.getNamespace(),
                meta.getName(),
                facts(service, servesClassless),
                meta.getAnnotations(),
                spec.getLoadBalancerIP(),
                families.isEmpty() ? List.of(Family.IPv4) : families,
                !"PreferDualStack".equals(spec.getIpFamilyPolicy()),
                spec.getPorts().stream()
                        .map(port -> Services.protocol(port) + "/" + port.getPort())
                        .toList(),
                localTo,
                Services.condition(service, Names.ADDRESS_ASSIGNED)
                        .map(each -> AssignedMessage.addressesIn(each.getMessage()))
                        .orElse(List.of()));
    }
}
