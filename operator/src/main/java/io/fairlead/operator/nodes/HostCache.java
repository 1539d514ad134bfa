package io.fairlead.operator.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.v1beta1.OwnPorts;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.kube.readers.Nodes;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Ports;
import io.fairlead.operator.claims.Index;
import io.fairlead.operator.claims.Ledger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges what Nodes, speakers and pods say of each node's own addresses and ports. */
public final class HostCache {
    /** The Service by which the cluster reaches its API server, whose target is that server's port on its node. */
    private static final String API_SERVICE = "default/kubernetes";

    private record Machine(Map<String, String> labels, List<Ip> external, List<Ip> addresses, int kubeletPort) {}

    private record PodPorts(String node, List<OwnPorts.Listener> hostPorts) {}

    private final Map<String, Machine> machines = new TreeMap<>();
    private final Map<String, OwnPorts> reports = new HashMap<>();
    private final Map<String, PodPorts> pods = new TreeMap<>();
    private final Map<String, Long> speakerlessSinceMs = new HashMap<>();
    private Set<String> overdue = Set.of();
    private int apiPort;
    private boolean podsRead;
    private @Nullable List<NodeHost> hosts;

    public synchronized void nodeChanged(Node node) {
        NodeStatus status = requireNonNullElseGet(node.getStatus(), NodeStatus::new);
        List<Ip> external = Nodes.addresses(status, "ExternalIP");
        var endpoints = status.getDaemonEndpoints();
        Machine machine = new Machine(
                node.getMetadata().getLabels(),
                external,
                Stream.concat(external.stream(), Nodes.addresses(status, "InternalIP").stream())
                        .distinct()
                        .toList(),
                endpoints == null || endpoints.getKubeletEndpoint() == null
                        ? 0
                        : requireNonNullElse(endpoints.getKubeletEndpoint().getPort(), 0));
        staleIf(!machine.equals(machines.put(node.getMetadata().getName(), machine)));
    }

    public synchronized void nodeDeleted(Node node) {
        String name = node.getMetadata().getName();
        machines.remove(name);
        reports.remove(name);
        speakerlessSinceMs.remove(name);
        staleIf(true);
    }

    /** A speaker that restarts has no report for a moment, and its last one stands. */
    public synchronized void speakerChanged(Speaker speaker) {
        OwnPorts report = speaker.getStatus().ownPorts();
        String node = speaker.getMetadata().getName();
        if (report != null) {
            staleIf(!report.equals(reports.put(node, report)));
        } else if (speaker.getSpec() != null && !speaker.orders().reportsPorts()) {
            staleIf(reports.remove(node) != null);
        }
    }

    public void serviceChanged(Service service) {
        if (Services.key(service).equals(API_SERVICE)) {
            service.getSpec().getPorts().stream()
                    .flatMap(port -> Stream.ofNullable(port.getTargetPort().getIntVal()))
                    .forEach(this::setApiPort);
        }
    }

    private synchronized void setApiPort(int port) {
        staleIf(port != apiPort);
        apiPort = port;
    }

    /** A pod on the node's network has each of its declared ports as a hostPort, so they count while it restarts. */
    public synchronized void podChanged(Pod pod) {
        List<OwnPorts.Listener> hostPorts = Stream.of(
                        pod.getSpec().getInitContainers(), pod.getSpec().getContainers())
                .flatMap(List::stream)
                .map(Container::getPorts)
                .flatMap(List::stream)
                .filter(port -> requireNonNullElse(port.getHostPort(), 0) > 0)
                .map(port -> new OwnPorts.Listener(Ports.of(port.getProtocol(), port.getHostPort()), port.getHostIP()))
                .toList();
        String node = pod.getSpec().getNodeName();
        if (node != null && !hostPorts.isEmpty()) {
            PodPorts ports = new PodPorts(node, hostPorts);
            staleIf(!ports.equals(pods.put(Services.key(pod), ports)));
        }
    }

    public synchronized void podDeleted(Pod pod) {
        staleIf(pods.remove(Services.key(pod)) != null);
    }

    public synchronized void podsRead() {
        staleIf(!podsRead);
        podsRead = true;
    }

    /** For when the pods are no longer watched. */
    public synchronized void forgetPods() {
        pods.clear();
        podsRead = false;
        staleIf(true);
    }

    private void staleIf(boolean changed) {
        hosts = changed ? null : hosts;
    }

    /** Shows the ledger the nodes as they are now. Call it often, since a speaker falls overdue with no event. */
    public synchronized void refresh(Ledger ledger, Map<String, NodeFacts> speaking, long nowMs) {
        Set<String> late = new HashSet<>();
        for (String name : machines.keySet()) {
            NodeFacts node = speaking.get(name);
            if (node != null && node.health() != NodeFacts.Health.SILENT) {
                speakerlessSinceMs.remove(name);
            } else if (nowMs - speakerlessSinceMs.computeIfAbsent(name, _ -> nowMs) >= Liveness.START_MS) {
                late.add(name);
            }
        }
        if (hosts == null || !late.equals(overdue)) {
            overdue = late;
            Index<String, String> podsByNode = new Index<>();
            pods.forEach((pod, ports) -> podsByNode.set(ports.node, pod, true));
            hosts = machines.entrySet().stream()
                    .map(each -> host(each.getKey(), each.getValue(), podsByNode.get(each.getKey())))
                    .toList();
        }
        ledger.observeHosts(hosts);
    }

    private NodeHost host(String name, Machine machine, Set<String> itsPods) {
        Map<String, String> taken = new HashMap<>();
        BiConsumer<List<OwnPorts.Listener>, String> take = (listeners, owner) -> listeners.stream()
                .filter(listener -> Ip.tryParse(listener.address())
                        .map(bound -> bound.value().signum() == 0 || machine.addresses.contains(bound))
                        .orElse(true))
                .forEach(listener -> taken.put(listener.port(), owner));
        OwnPorts report = reports.get(name);
        take.accept(report == null ? List.of() : report.listeners(), "a program that listens there");
        itsPods.forEach(pod -> take.accept(requireNonNull(pods.get(pod)).hostPorts, "a hostPort of pod " + pod));
        taken.put(Ports.of("TCP", apiPort), "the API server");
        taken.put(Ports.of("TCP", machine.kubeletPort), "the kubelet");
        taken.remove(Ports.of("TCP", 0));
        return new NodeHost(
                name,
                machine.labels,
                machine.external,
                machine.addresses,
                taken,
                report != null && podsRead,
                report != null && report.ipvs(),
                overdue.contains(name));
    }
}
