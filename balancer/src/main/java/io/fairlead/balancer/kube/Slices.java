package io.fairlead.balancer.kube;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.discovery.v1.Endpoint;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointConditions;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.Text;
import io.fairlead.api.net.Ip;
import io.fairlead.balancer.model.Backend;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads EndpointSlices. */
public final class Slices {
    public static final String SERVICE_LABEL = "kubernetes.io/service-name";

    private Slices() {}

    /** The pods that can serve a Service's port, in order of name. A slice's port is already the pod's own number. */
    public static List<Backend> backends(Collection<EndpointSlice> slices, @Nullable String portName) {
        List<Backend> backends = new ArrayList<>();
        for (EndpointSlice slice : slices) {
            for (var port : requireNonNullElse(
                    slice.getPorts(), List.<io.fabric8.kubernetes.api.model.discovery.v1.EndpointPort>of())) {
                if (port.getPort() != null
                        && requireNonNullElse(port.getName(), "").equals(requireNonNullElse(portName, ""))) {
                    backends.addAll(serving(slice, port.getPort()));
                }
            }
        }
        return backends.stream()
                .distinct()
                .sorted(Comparator.comparing(Backend::pod))
                .toList();
    }

    /** The slice's endpoints that are ready, or are terminating and still serve. */
    static List<Backend> serving(EndpointSlice slice, int port) {
        List<Backend> backends = new ArrayList<>();
        for (Endpoint endpoint : endpoints(slice)) {
            EndpointConditions state = requireNonNullElse(endpoint.getConditions(), new EndpointConditions());
            boolean ready = requireNonNullElse(state.getReady(), true);
            if (ready
                    || (requireNonNullElse(state.getServing(), true)
                            && requireNonNullElse(state.getTerminating(), false))) {
                address(endpoint)
                        .ifPresent(ip -> backends.add(new Backend(
                                endpoint.getTargetRef() == null
                                                || endpoint.getTargetRef().getName() == null
                                        ? ip.toString()
                                        : Text.oneLine(endpoint.getTargetRef().getName(), 253),
                                requireNonNullElse(endpoint.getNodeName(), ""),
                                new InetSocketAddress(ip.toInetAddress(), port),
                                !ready)));
            }
        }
        return backends;
    }

    static Stream<InetAddress> addresses(EndpointSlice slice) {
        return endpoints(slice).stream()
                .flatMap(endpoint -> address(endpoint).stream())
                .map(Ip::toInetAddress);
    }

    private static List<Endpoint> endpoints(EndpointSlice slice) {
        return requireNonNullElse(slice.getEndpoints(), List.of());
    }

    private static Optional<Ip> address(Endpoint endpoint) {
        return endpoint.getAddresses().stream().findFirst().flatMap(Ip::tryParse);
    }
}
