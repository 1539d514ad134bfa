package io.fairlead.kube.readers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.ClientIPConfig;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import io.fabric8.kubernetes.api.model.SessionAffinityConfig;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.SourceRanges;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Turns a Service into what the engine serves. */
public final class ServiceSpecs {
    private static final int DEFAULT_AFFINITY_SECONDS = 10_800;

    private ServiceSpecs() {}

    public static Policy policy(Service service) {
        ServiceSpec spec = service.getSpec();
        int affinitySeconds = Optional.ofNullable(spec.getSessionAffinityConfig())
                .map(SessionAffinityConfig::getClientIP)
                .map(ClientIPConfig::getTimeoutSeconds)
                .orElse(DEFAULT_AFFINITY_SECONDS);
        return new Policy(
                BalanceOptions.read(service.getMetadata().getAnnotations()).options(),
                SourceRanges.parse(spec.getLoadBalancerSourceRanges()),
                Duration.ofSeconds("ClientIP".equals(spec.getSessionAffinity()) ? affinitySeconds : 0));
    }

    /** Empty for a protocol that the engine does not carry. */
    public static Optional<BalancedPort> port(
            ServicePort port, InetSocketAddress listen, List<Ip> advertised, Collection<EndpointSlice> slices) {
        return Protocol.of(port.getProtocol(), port.getAppProtocol())
                .map(protocol -> new BalancedPort(
                        Services.protocol(port) + "/" + port.getPort(),
                        protocol,
                        listen,
                        advertised.stream()
                                .map(ip -> new InetSocketAddress(ip.toInetAddress(), port.getPort()))
                                .toList(),
                        Slices.backends(slices, port.getName())));
    }

    /** Differs whenever the engine would serve the shadow differently, its pods and addresses apart. */
    public static String fingerprint(Service shadow) {
        String ports = shadow.getSpec().getPorts().stream()
                .map(port -> String.join(
                        " ",
                        port.getName(),
                        port.getProtocol(),
                        port.getAppProtocol(),
                        port.getPort() + ">" + port.getTargetPort().getIntVal()))
                .collect(joining(","));
        Policy policy = policy(shadow);
        String all = List.of(
                        shadow.getMetadata().getUid(),
                        ports,
                        policy.options().toAnnotations(),
                        policy.sourceRanges(),
                        policy.affinity())
                .toString();
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString().substring(24);
    }
}
