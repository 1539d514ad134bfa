package io.fairlead.balancer;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.readers.ServiceSpecs;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Relays;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A balanced Service, known by its shadow, with a watch on its own EndpointSlices and no others. */
final class Origin implements AutoCloseable {
    final String key;
    final Watches watches;
    private final String namespace;
    private final String name;
    private final Map<String, EndpointSlice> slices = new ConcurrentHashMap<>();
    volatile Service shadow;

    Origin(KubernetesClient client, Service shadow, Runnable onChange) {
        this.shadow = shadow;
        key = requireNonNull(shadow.getMetadata().getAnnotations().get(Shadow.ORIGIN), "it names no origin");
        namespace = key.substring(0, key.indexOf('/'));
        name = key.substring(key.indexOf('/') + 1);
        watches = new Watches(client);
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inNamespace(namespace).withLabel(SliceEntry.SERVICE_LABEL, name),
                slice -> {
                    slices.put(slice.getMetadata().getName(), slice);
                    onChange.run();
                },
                slice -> {
                    slices.remove(slice.getMetadata().getName());
                    onChange.run();
                });
    }

    List<Ip> addresses() {
        return Stream.ofNullable(shadow.getStatus())
                .flatMap(status -> Stream.ofNullable(status.getLoadBalancer()))
                .flatMap(status -> status.getIngress().stream())
                .flatMap(ingress -> Ip.tryParse(ingress.getIp()).stream())
                .toList();
    }

    BalancedService toService(Supplier<Relays> relays) {
        Service current = shadow;
        Policy policy = ServiceSpecs.policy(current);
        List<BalancedPort> ports = current.getSpec().getPorts().stream()
                .flatMap(port -> ServiceSpecs.port(
                        port, new InetSocketAddress(port.getTargetPort().getIntVal()), addresses(), slices.values())
                        .stream())
                .toList();
        return new BalancedService(key, policy, ports, policy.options().limited() ? relays.get() : Relays.NONE);
    }

    /** Enough of the Service to hang an Event on. */
    Service reference() {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .withUid(shadow.getMetadata().getAnnotations().get(Shadow.ORIGIN_UID))
                .endMetadata()
                .build();
    }

    @Override
    public void close() {
        watches.close();
    }
}
