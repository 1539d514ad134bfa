package io.fairlead.cli.tunnel;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cli.WayToPods;
import io.fairlead.cli.forward.LocalListener;
import io.fairlead.cli.forward.PortForwardDialer;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.annotations.BalanceOptions;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The way that one Service's traffic takes from this machine, and what lies at its end. */
sealed interface TunnelPath {
    WayToPods way();

    /** Empty if this way cannot carry the port. */
    Optional<List<Backend>> backends(ServicePort port);

    /** Why this way may lead nowhere, or empty. */
    default String doubt() {
        return "";
    }

    record ByNodePorts(Map<String, Ip> nodes, boolean answering) implements TunnelPath {
        @Override
        public String doubt() {
            return answering ? "" : "No node answers on the NodePort. Check that a pod is ready, or leave out --via.";
        }

        @Override
        public WayToPods way() {
            return WayToPods.NODE_PORTS;
        }

        @Override
        public Optional<List<Backend>> backends(ServicePort port) {
            return Optional.ofNullable(port.getNodePort())
                    .map(nodePort -> nodes.entrySet().stream()
                            .map(node -> new Backend(
                                    node.getKey(),
                                    "",
                                    new InetSocketAddress(node.getValue().toInetAddress(), nodePort)))
                            .toList());
        }
    }

    record ByApiServer(List<EndpointSlice> slices) implements TunnelPath {
        @Override
        public WayToPods way() {
            return WayToPods.API_SERVER;
        }

        @Override
        public Optional<List<Backend>> backends(ServicePort port) {
            return Optional.of(port)
                    .filter(each -> Services.protocol(each).equals("TCP"))
                    .map(tcp -> PortForwardDialer.backends(slices, tcp));
        }
    }

    static boolean hasNodePorts(Service service) {
        return service.getSpec().getPorts().stream().allMatch(port -> port.getNodePort() != null);
    }

    /**
     * Behind a NodePort kube-proxy picks among all pods, so a limit for each pod would be one for each node. That is
     * still better than losing the ports that are not TCP.
     */
    static boolean needsChoiceOfPod(Service service) {
        return BalanceOptions.read(service.getMetadata().getAnnotations())
                        .options()
                        .limited()
                && !"Local".equals(service.getSpec().getExternalTrafficPolicy())
                && service.getSpec().getPorts().stream()
                        .allMatch(port -> Services.protocol(port).equals("TCP"));
    }

    /** Those of the Service's ports that this way carries. */
    default List<BalancedPort> ports(Service service, LocalListener listening) {
        return service.getSpec().getPorts().stream()
                .flatMap(port ->
                        backends(port).flatMap(backends -> listening.port(port, port.getPort(), backends)).stream())
                .toList();
    }

    default Optional<Finding> obstacle(Service service, List<BalancedPort> carried) {
        if (way() == WayToPods.NODE_PORTS && !hasNodePorts(service)) {
            return Optional.of(
                    Finding.of(
                            Names.ADDRESS_ASSIGNED,
                            Reason.NodePortsRequired,
                            "The tunnel runs with --via node-ports, and a port has no NodePort. Set allocateLoadBalancerNodePorts to true, or leave out --via."));
        }
        return carried.isEmpty()
                ? Optional.of(
                        Finding.of(
                                Names.ADDRESS_ASSIGNED,
                                Reason.UnsupportedProtocol,
                                "The tunnel can carry none of the ports. UDP needs NodePorts that this machine can reach, and SCTP is never carried."))
                : Optional.empty();
    }

    default String describe(Service service, String local, List<BalancedPort> carried) {
        return "Listening on %s, and reaching the pods %s.%s %s"
                .formatted(
                        local,
                        way().phrase(),
                        carried.size() == service.getSpec().getPorts().size()
                                ? ""
                                : way() == WayToPods.API_SERVER
                                        ? " Only the TCP ports are carried that way."
                                        : " The SCTP ports are left out.",
                        doubt())
                .strip();
    }
}
