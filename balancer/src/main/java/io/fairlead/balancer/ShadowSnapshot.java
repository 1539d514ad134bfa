package io.fairlead.balancer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.kube.readers.ServiceSpecs;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.kube.readers.Slices;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Relays;
import io.fairlead.proxy.schedule.Ranking;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * All that the balancer needs to know of the cluster, in the form in which it saves it.
 *
 * @param slicesByShadow the EndpointSlices of each shadow's origin
 * @param balancerSlices those of the shadows themselves
 * @param nodesByClaim for each address that ranks the balancers, its holder and then its standbys
 */
record ShadowSnapshot(
        List<Service> shadows,
        Map<String, List<EndpointSlice>> slicesByShadow,
        List<EndpointSlice> balancerSlices,
        Map<String, List<String>> nodesByClaim) {
    static final int RELAY_PORT = 7483;
    static final ShadowSnapshot EMPTY = new ShadowSnapshot(List.of(), Map.of(), List.of(), Map.of());

    ShadowSnapshot {
        shadows = List.copyOf(shadows);
        slicesByShadow = Map.copyOf(slicesByShadow);
        balancerSlices = List.copyOf(balancerSlices);
        nodesByClaim = Map.copyOf(nodesByClaim);
    }

    static String originOf(Service shadow) {
        return requireNonNull(shadow.getMetadata().getAnnotations().get(Shadow.ORIGIN), "it names no origin");
    }

    /** The claim whose nodes rank the balancers, which only a Service with a concurrency limit needs. */
    static Optional<String> rankingClaimOf(Service shadow) {
        return Services.addresses(shadow).stream()
                .findFirst()
                .filter(_ -> BalanceOptions.read(shadow.getMetadata().getAnnotations())
                        .options()
                        .limited())
                .map(Ip::resourceName);
    }

    /** Enough of the origin to hang an Event on. */
    Optional<Service> reference(String origin) {
        String[] names = origin.split("/", 2);
        return shadows.stream()
                .filter(shadow -> originOf(shadow).equals(origin))
                .findFirst()
                .map(shadow -> Services.reference(
                        names[0],
                        names[1],
                        shadow.getMetadata().getAnnotations().getOrDefault(Shadow.ORIGIN_UID, "")));
    }

    BalancedService toService(Service shadow, Set<InetAddress> ownAddresses) {
        Policy policy = ServiceSpecs.policy(shadow);
        List<EndpointSlice> slices =
                slicesByShadow.getOrDefault(shadow.getMetadata().getName(), List.of());
        List<BalancedPort> ports = shadow.getSpec().getPorts().stream()
                .flatMap(port -> ServiceSpecs.port(
                        port,
                        new InetSocketAddress(port.getTargetPort().getIntVal()),
                        Services.addresses(shadow),
                        slices)
                        .stream())
                .toList();
        return new BalancedService(
                originOf(shadow),
                policy,
                ports,
                policy.options().limited() ? relays(shadow, ownAddresses) : Relays.NONE);
    }

    private Relays relays(Service shadow, Set<InetAddress> ownAddresses) {
        List<EndpointSlice> slices = balancerSlices.stream()
                .filter(slice -> shadow.getMetadata()
                        .getName()
                        .equals(slice.getMetadata().getLabels().get(SliceEntry.SERVICE_LABEL)))
                .toList();
        List<String> preferred = rankingClaimOf(shadow).map(nodesByClaim::get).orElse(List.of());
        List<Backend> balancers = slices.stream()
                .flatMap(slice -> Slices.serving(slice, RELAY_PORT).stream())
                .toList();
        return new Relays(
                Ranking.ahead(balancers, preferred, ownAddresses),
                slices.stream().flatMap(Slices::addresses).collect(toSet()));
    }
}
