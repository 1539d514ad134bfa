package io.fairlead.kube.readers;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LoadBalancerIngress;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceStatus;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cluster.facts.NodeGrant;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Ports;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Pin;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.model.annotations.Shadow;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the parts of a Service that may be absent. */
public final class Services {
    /** Most Services of a pool show the same nodes. */
    private static final Recent<List<Ip>> NODE_LISTS = new Recent<>(31);

    private Services() {}

    public static String key(HasMetadata resource) {
        return resource.getMetadata().getNamespace() + "/"
                + resource.getMetadata().getName();
    }

    public static ServiceFacts facts(Service service, ServiceClasses classes) {
        ObjectMeta meta = service.getMetadata();

        return new ServiceFacts(
                key(service),
                meta.getUid(),
                meta.getResourceVersion(),
                isServedBy(service, Names.L2_CLASS, classes),
                Map.copyOf(meta.getLabels()),
                // The nodes' own addresses have no claims.
                nodePool(service).isPresent()
                        ? List.of()
                        : addresses(service).stream().distinct().toList(),
                Pin.in(meta.getAnnotations()));
    }

    /** Returns the pool whose nodes' own addresses the Service has, or has had and waits for. */
    public static Optional<String> nodePool(Service service) {
        return StatusTags.nodePoolIn(conditions(service).stream().map(Condition::getType));
    }

    /** A port that has left the spec is free at once, since kube-proxy drops it. */
    public static Optional<NodeGrant> nodeGrant(Service service) {
        return nodePool(service).filter(_ -> isLoadBalancer(service)).map(pool -> {
            Map<String, Instant> since = new HashMap<>();
            ports(service)
                    .forEach(port -> condition(
                                    service, StatusTags.portOnNodes(port).type())
                            .ifPresent(tag -> since.put(port, Instant.parse(tag.getLastTransitionTime()))));
            return new NodeGrant(pool, Map.copyOf(since), NODE_LISTS.share(addresses(service)));
        });
    }

    /** Those that kube-proxy opens on every node, each as TCP/30080 is. */
    public static List<String> nodePorts(Service service) {
        return service.getSpec().getPorts().stream()
                .filter(port -> port.getNodePort() != null)
                .map(port -> Ports.of(port.getProtocol(), port.getNodePort()))
                .toList();
    }

    public static boolean isLoadBalancer(Service service) {
        return "LoadBalancer".equals(service.getSpec().getType());
    }

    /** Takes the provider's own class. */
    public static boolean isServedBy(Service service, String provider, ServiceClasses classes) {
        return isLoadBalancer(service)
                && classes.providerOf(service.getSpec().getLoadBalancerClass())
                        .filter(provider::equals)
                        .isPresent();
    }

    /** Only those in Fairlead's own namespace count, since anyone can write the class elsewhere. */
    public static boolean isShadow(Service service, String ownNamespace) {
        return service.getMetadata().getNamespace().equals(ownNamespace)
                && Shadow.CLASS.equals(service.getSpec().getLoadBalancerClass());
    }

    public static List<LoadBalancerIngress> ingress(Service service) {
        ServiceStatus status = service.getStatus();
        return status == null || status.getLoadBalancer() == null
                ? List.of()
                : status.getLoadBalancer().getIngress();
    }

    /** The addresses in its status, without the host names. */
    public static List<Ip> addresses(Service service) {
        return ingress(service).stream()
                .flatMap(each -> Ip.tryParse(each.getIp()).stream())
                .toList();
    }

    public static List<Condition> conditions(Service service) {
        return service.getStatus() == null ? List.of() : service.getStatus().getConditions();
    }

    public static Optional<Condition> condition(Service service, String type) {
        return conditions(service).stream()
                .filter(condition -> type.equals(condition.getType()))
                .findFirst();
    }

    /** Its conditions, for code that knows no fabric8. */
    public static List<Finding> findings(Service service) {
        return conditions(service).stream()
                .map(each -> Finding.stored(
                        each.getType(),
                        each.getStatus(),
                        requireNonNullElse(each.getReason(), ""),
                        requireNonNullElse(each.getMessage(), "")))
                .toList();
    }

    public static String protocol(ServicePort port) {
        return requireNonNullElse(port.getProtocol(), "TCP");
    }

    /** Whether its pods may believe a PROXY header, so that no client must reach them but through the balancer. */
    public static boolean expectsProxyHeader(Service service) {
        return BalanceOptions.expectsProxyHeader(service.getMetadata().getAnnotations())
                && service.getSpec().getPorts().stream()
                        .anyMatch(port -> protocol(port).equals("TCP"));
    }

    /** Each as TCP/80 is. */
    public static List<String> ports(Service service) {
        return service.getSpec().getPorts().stream()
                .map(port -> Ports.of(port.getProtocol(), port.getPort()))
                .toList();
    }

    /** Enough of a Service to hang an Event on. */
    public static Service reference(String namespace, String name, String uid) {
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName(name)
                .withUid(uid)
                .endMetadata()
                .build();
    }
}
