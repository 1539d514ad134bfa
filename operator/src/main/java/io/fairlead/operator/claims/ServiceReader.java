package io.fairlead.operator.claims;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fairlead.api.Names;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.ServiceClasses;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads what the {@link Ledger} keeps of a Service. */
public record ServiceReader(ServiceClasses classes) {
    public boolean isServed(Service service) {
        return Services.isServedBy(service, Names.L2_CLASS, classes);
    }

    public List<Use> uses(Service service) {
        ServiceSpec spec = service.getSpec();
        boolean servedElsewhere = Services.isLoadBalancer(service) && !isServed(service);
        Map<Use.Field, List<String>> fields = Map.of(
                Use.Field.externalIPs, spec.getExternalIPs(),
                Use.Field.clusterIPs, spec.getClusterIPs(),
                Use.Field.loadBalancerIP,
                        Stream.ofNullable(servedElsewhere ? spec.getLoadBalancerIP() : null)
                                .toList());
        String key = Services.key(service);
        return Stream.of(Use.Field.values())
                .flatMap(field -> fields.getOrDefault(field, List.of()).stream()
                        .flatMap(text -> Ip.tryParseAsKubernetes(text).stream())
                        .map(address -> new Use(
                                address,
                                key,
                                field,
                                field == Use.Field.externalIPs ? Services.ports(service) : List.of())))
                .toList();
    }

    public ServiceFacts facts(Service service) {
        return Services.facts(service, classes);
    }
}
