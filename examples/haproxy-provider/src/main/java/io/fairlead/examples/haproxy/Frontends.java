package io.fairlead.examples.haproxy;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAddress;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServiceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What HAProxy is to do for one Service. No text of the Service's gets into it but its name, and checked addresses.
 *
 * @param config a section for each port that can be served, or nothing
 * @param refusal why some or all of the Service cannot be served
 */
record Frontends(String config, Optional<Refusal> refusal) {
    private static final String RANGES_ANNOTATION = "service.beta.kubernetes.io/load-balancer-source-ranges";

    record Refusal(String reason, String message) {}

    /** Those of HAProxy's addresses that the Service shows. */
    static List<Address> addresses(Service service, List<Address> offered) {
        return offered.stream()
                .filter(each -> families(service).contains(each.family()))
                .toList();
    }

    static Frontends of(String name, Service service, List<Node> nodes, List<Address> offered) {
        Optional<Refusal> whole = refusalOfAll(service, addresses(service, offered));
        if (whole.isPresent()) {
            return new Frontends("", whole);
        }
        Map<String, Address> servers = servers(service, nodes);
        List<Refusal> refusals = new ArrayList<>();
        StringBuilder config = new StringBuilder();
        for (ServicePort port : service.getSpec().getPorts()) {
            refusalOf(port)
                    .ifPresentOrElse(
                            refusals::add,
                            () -> config.append(section(name, service, port, addresses(service, offered), servers)));
        }
        if (servers.isEmpty()) {
            refusals.add(
                    new Refusal(
                            "NoEligibleNode",
                            "No node that load balancers may use has an address of the Service's family, so HAProxy has no server."));
        }
        return new Frontends(config.toString(), refusals.stream().findFirst());
    }

    private static String section(
            String name, Service service, ServicePort port, List<Address> addresses, Map<String, Address> servers) {
        ServiceSpec spec = service.getSpec();
        List<String> lines = new ArrayList<>(List.of("listen " + name + ":" + port.getPort()));
        addresses.forEach(address -> lines.add("bind " + address.withPort(port.getPort())));
        lines.add("balance " + ("ClientIP".equals(spec.getSessionAffinity()) ? "source" : "roundrobin"));
        List<String> ranges = sourceRanges(service);
        ranges.forEach(range -> lines.add("acl allowed src " + range));
        if (!ranges.isEmpty()) {
            lines.add("tcp-request connection reject unless allowed");
        }
        // Only a Service with the policy Local has this port. There, a node says whether it has a ready pod.
        if (spec.getHealthCheckNodePort() != null) {
            lines.add("option httpchk GET /healthz");
        }
        int checked = requireNonNullElse(spec.getHealthCheckNodePort(), port.getNodePort());
        // A reload restores a server's address and ports by its name, so the name must change when they do.
        servers.forEach((node, address) -> lines.add("server %s:%s:%s:%s %s check port %s"
                .formatted(
                        node,
                        address.text(),
                        port.getNodePort(),
                        checked,
                        address.withPort(port.getNodePort()),
                        checked)));
        return String.join("\n  ", lines) + "\n";
    }

    private static Optional<Refusal> refusalOfAll(Service service, List<Address> addresses) {
        ServiceSpec spec = service.getSpec();
        int needed = "RequireDualStack".equals(spec.getIpFamilyPolicy()) ? 2 : 1;
        if (addresses.size() < needed) {
            return refuse(
                    "FamilyUnavailable",
                    "HAProxy lacks an address of a family that the Service needs. Change its ipFamilies, or add one to HAPROXY_ADDRESSES.");
        }
        String wanted = requireNonNullElse(spec.getLoadBalancerIP(), "");
        if (!wanted.isEmpty()
                && Address.parse(wanted).filter(addresses::contains).isEmpty()) {
            return refuse(
                    "InvalidAddress",
                    "HAProxy serves on %s. Remove spec.loadBalancerIP."
                            .formatted(addresses.getFirst().text()));
        }
        if (!sourceRanges(service).stream().allMatch(Address::isRange)) {
            return refuse(
                    "InvalidSourceRange",
                    "A source range cannot be read, so no client is let in. Write each plainly, as in 192.0.2.0/24.");
        }
        return Optional.empty();
    }

    private static Optional<Refusal> refusalOf(ServicePort port) {
        String protocol = requireNonNullElse(port.getProtocol(), "TCP");
        if (!protocol.equals("TCP")) {
            return refuse(
                    "UnsupportedProtocol",
                    "HAProxy carries only TCP. Move the port %s/%s to a Service of another class."
                            .formatted(protocol, port.getPort()));
        }
        if (port.getNodePort() == null) {
            return refuse(
                    "NodePortsRequired",
                    "HAProxy sends traffic to NodePorts, and the port %s has none. Set allocateLoadBalancerNodePorts to true."
                            .formatted(port.getPort()));
        }
        return Optional.empty();
    }

    private static Optional<Refusal> refuse(String reason, String message) {
        return Optional.of(new Refusal(reason, message));
    }

    /** The field, or else the annotation, as in Kubernetes' cloud providers. */
    private static List<String> sourceRanges(Service service) {
        List<String> field = service.getSpec().getLoadBalancerSourceRanges();
        String annotation = service.getMetadata().getAnnotations().getOrDefault(RANGES_ANNOTATION, "");
        return (field.isEmpty() && !annotation.isBlank() ? Stream.of(annotation.split(",", -1)) : field.stream())
                .map(range -> range.strip().toLowerCase(Locale.ROOT))
                .toList();
    }

    /** By each node's name, its InternalIP of one of the Service's families, or else its ExternalIP. */
    private static Map<String, Address> servers(Service service, List<Node> nodes) {
        Map<String, Address> servers = new TreeMap<>();
        for (Node node : nodes) {
            Stream.of("InternalIP", "ExternalIP")
                    .flatMap(type -> node.getStatus().getAddresses().stream()
                            .filter(each -> type.equals(each.getType()))
                            .map(NodeAddress::getAddress))
                    .flatMap(text -> Address.parse(text).stream())
                    .filter(address -> families(service).contains(address.family()))
                    .findFirst()
                    .ifPresent(address -> servers.put(node.getMetadata().getName(), address));
        }
        return servers;
    }

    private static List<String> families(Service service) {
        List<String> families = service.getSpec().getIpFamilies();
        return families.isEmpty() ? List.of("IPv4") : families;
    }
}
