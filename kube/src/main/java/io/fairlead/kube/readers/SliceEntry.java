package io.fairlead.kube.readers;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointConditions;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One port of one endpoint, with what the slice leaves unsaid filled in.
 *
 * @param portName the Service port's name, which may be empty
 * @param node empty when not known
 */
public record SliceEntry(
        String portName,
        String protocol,
        @Nullable String pod,
        String node,
        Ip address,
        int port,
        boolean serving,
        boolean terminating) {

    public static final String SERVICE_LABEL = "kubernetes.io/service-name";

    /** The pod's name, or else the address. */
    public String name() {
        return requireNonNullElse(pod, address.toString());
    }

    /** Endpoints that are host names are left out, as kube-proxy leaves them out. */
    public static Stream<SliceEntry> of(EndpointSlice slice) {
        List<EndpointPort> ports = requireNonNullElse(slice.getPorts(), List.of());
        return ports.stream().filter(port -> port.getPort() != null).flatMap(port -> of(slice, port));
    }

    /** Each endpoint once, as if the slice had just this port. */
    public static Stream<SliceEntry> at(EndpointSlice slice, int port) {
        return of(slice, new EndpointPort(null, null, port, null));
    }

    private static Stream<SliceEntry> of(EndpointSlice slice, EndpointPort port) {
        List<Endpoint> endpoints = requireNonNullElse(slice.getEndpoints(), List.of());
        return endpoints.stream().flatMap(endpoint -> of(port, endpoint).stream());
    }

    private static Optional<SliceEntry> of(EndpointPort port, Endpoint endpoint) {
        EndpointConditions state = requireNonNullElse(endpoint.getConditions(), new EndpointConditions());
        boolean terminating = requireNonNullElse(state.getTerminating(), false);
        boolean ready = requireNonNullElse(state.getReady(), true);
        boolean serving = ready || (terminating && requireNonNullElse(state.getServing(), true));
        var target = endpoint.getTargetRef();
        return endpoint.getAddresses().stream()
                .findFirst()
                .flatMap(Ip::tryParseAsKubernetes)
                .map(address -> new SliceEntry(
                        requireNonNullElse(port.getName(), ""),
                        requireNonNullElse(port.getProtocol(), "TCP"),
                        target != null && "Pod".equals(target.getKind()) ? target.getName() : null,
                        requireNonNullElse(endpoint.getNodeName(), ""),
                        address,
                        port.getPort(),
                        serving,
                        terminating && !ready));
    }
}
