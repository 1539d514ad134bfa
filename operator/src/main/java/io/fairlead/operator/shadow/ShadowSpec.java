package io.fairlead.operator.shadow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.annotations.Shadow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/** Words the shadow of a Service. */
final class ShadowSpec {
    private static final Map<String, String> BALANCER_PODS =
            Map.of("app.kubernetes.io/name", "fairlead", "app.kubernetes.io/component", "balancer");

    private ShadowSpec() {}

    /** Policy Local keeps the client's address. Both families are asked for, so that a change needs no new shadow. */
    static Service blank(Service origin, String namespace) {
        String name = origin.getMetadata().getName();
        String digest = UUID.nameUUIDFromBytes(Services.key(origin).getBytes(UTF_8))
                .toString()
                .replace("-", "");
        return new ServiceBuilder()
                .withNewMetadata()
                .withNamespace(namespace)
                .withName("shadow-" + name.substring(0, Math.min(name.length(), 39)) + "-" + digest.substring(0, 16))
                .addToLabels(Shadow.CLASS, "true")
                .endMetadata()
                .withNewSpec()
                .withType("LoadBalancer")
                .withLoadBalancerClass(Shadow.CLASS)
                .withAllocateLoadBalancerNodePorts(false)
                .withExternalTrafficPolicy("Local")
                .withIpFamilyPolicy("PreferDualStack")
                .endSpec()
                .build();
    }

    /** Brings a shadow into line with its origin. Each port keeps the balancer's port that it has. */
    static Service following(Service origin, BalanceOptions options, Service shadow, Set<Integer> takenPorts) {
        Map<String, String> annotations = new TreeMap<>(shadow.getMetadata().getAnnotations());
        annotations.keySet().removeAll(BalanceOptions.ANNOTATIONS);
        annotations.putAll(options.toAnnotations());
        annotations.put(Shadow.ORIGIN, Services.key(origin));
        annotations.put(Shadow.ORIGIN_UID, origin.getMetadata().getUid());
        Set<Integer> taken = new HashSet<>(takenPorts);
        List<ServicePort> ports = new ArrayList<>();
        for (ServicePort port : origin.getSpec().getPorts()) {
            int listen = listenPort(origin, port, shadow, taken);
            taken.add(listen);
            ports.add(port.edit().withNodePort(null).withNewTargetPort(listen).build());
        }
        return shadow.edit()
                .editMetadata()
                .withAnnotations(annotations)
                .endMetadata()
                .editSpec()
                .withSelector(BALANCER_PODS)
                .withPorts(ports)
                .withLoadBalancerSourceRanges(origin.getSpec().getLoadBalancerSourceRanges())
                .withSessionAffinity(origin.getSpec().getSessionAffinity())
                .withSessionAffinityConfig(origin.getSpec().getSessionAffinityConfig())
                .endSpec()
                .build();
    }

    private static int listenPort(Service origin, ServicePort port, Service shadow, Set<Integer> taken) {
        return shadow.getSpec().getPorts().stream()
                .filter(old -> old.getPort().equals(port.getPort())
                        && Services.protocol(old).equals(Services.protocol(port)))
                .map(old -> old.getTargetPort().getIntVal())
                .findFirst()
                .orElseGet(() -> ListenPorts.free(Services.key(origin) + port.getPort(), taken)
                        .orElseThrow(() -> new IllegalStateException("all the balancer's ports are taken")));
    }
}
