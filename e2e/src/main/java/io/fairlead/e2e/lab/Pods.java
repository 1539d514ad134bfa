package io.fairlead.e2e.lab;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpHandler;
import io.fabric8.kubernetes.api.model.BindingBuilder;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Names;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Stands in for the scheduler, the kubelet and the CNI. Each pod is a namespace on a veth to its node, with a {@link
 * PodServer} in place of its image. The real controllers then write the EndpointSlices.
 */
public final class Pods {
    public static final int DEFAULT_PORT = 8080;
    static final String RANGES = "10.244.0.0/16,fd00:244::/48";

    private record Running(Pod pod, Host node, Host host, List<PodServer> servers) {}

    private final KubernetesClient api;
    private final List<Host> nodes;
    private final Map<String, Running> running = new LinkedHashMap<>();
    private int started;

    Pods(KubernetesClient api, List<Host> nodes) {
        this.api = api;
        this.nodes = nodes;
        nodes.forEach(this::route);
    }

    /** Turns forwarding on, and routes to the other nodes' pods. */
    public void route(Host node) {
        node.sh("echo 1 > /proc/sys/net/ipv4/ip_forward; echo 1 > /proc/sys/net/ipv6/conf/all/forwarding\n"
                + nodes.stream()
                        .filter(other -> !other.equals(node))
                        .map(other ->
                                "ip route replace 10.244.%1$d.0/24 via %2$s; ip route replace fd00:244:0:%1$d::/64 via %3$s"
                                        .formatted(nodes.indexOf(other) + 1, other.ipv4(), other.ipv6()))
                        .collect(joining("\n")));
    }

    /** Creates and runs a pod in the default namespace, with the label app. */
    public Host start(String name, String app, Host node) {
        Pod pod = api.resource(new PodBuilder()
                        .withNewMetadata()
                        .withNamespace("default")
                        .withName(name)
                        .addToLabels("app", app)
                        .endMetadata()
                        .withNewSpec()
                        .withNodeName(node.name())
                        .addNewContainer()
                        .withName("app")
                        .withImage("none")
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        return run(pod, node, PodServer.naming(name));
    }

    /** Runs the users' pods that wait for a node, Deployments' included, spread over the nodes. */
    public void runPending() {
        runPending(PodServer::naming);
    }

    public void runPending(Function<String, HttpHandler> handlerOfPod) {
        await().alias("the Deployments' pods")
                .atMost(Duration.ofMinutes(1))
                .pollDelay(Duration.ZERO)
                .until(() -> api.apps().deployments().inAnyNamespace().list().getItems().stream()
                        .filter(Pods::isUsers)
                        .allMatch(each -> each.getStatus() != null
                                && requireNonNullElse(each.getStatus().getReplicas(), 0)
                                        >= each.getSpec().getReplicas()));
        int turn = 0;
        for (Pod pod : api.pods().inAnyNamespace().list().getItems()) {
            if (isUsers(pod) && pod.getSpec().getNodeName() == null) {
                run(
                        pod,
                        nodes.get(turn++ % nodes.size()),
                        handlerOfPod.apply(pod.getMetadata().getName()));
            }
        }
    }

    private static boolean isUsers(HasMetadata resource) {
        return !resource.getMetadata().getNamespace().equals(Names.DEFAULT_NAMESPACE);
    }

    private Host run(Pod pod, Host node, HttpHandler handler) {
        Host host = connect(pod, node);
        List<Integer> ports = pod.getSpec().getContainers().stream()
                .flatMap(container -> container.getPorts().stream())
                .map(ContainerPort::getContainerPort)
                .distinct()
                .toList();
        (ports.isEmpty() ? List.of(DEFAULT_PORT) : ports)
                .forEach(port -> running(pod.getMetadata().getName()).servers.add(new PodServer(host, port, handler)));
        setReady(pod.getMetadata().getName(), true);
        return host;
    }

    /** Binds an existing Pod to the node and gives it a network, with nothing running in it and not yet ready. */
    public Host connect(Pod pod, Host node) {
        if (pod.getSpec().getNodeName() == null) {
            api.bindings()
                    .inNamespace(pod.getMetadata().getNamespace())
                    .resource(new BindingBuilder()
                            .withNewMetadata()
                            .withName(pod.getMetadata().getName())
                            .endMetadata()
                            .withNewTarget()
                            .withKind("Node")
                            .withName(node.name())
                            .endTarget()
                            .build())
                    .create();
        }
        int range = nodes.indexOf(node) + 1;
        int number = 2 + started++ % 250;
        Host host = Host.create(
                "pod" + started,
                Ip.parse("10.244.%d.%d".formatted(range, number)),
                Ip.parse("fd00:244:0:%d::%d".formatted(range, number)));
        node.sh("""
                ip link add veth-%1$s up type veth peer name eth0 netns %1$s
                ip address add 10.244.%2$d.1/32 dev veth-%1$s
                ip address add fe80::1/64 dev veth-%1$s nodad
                ip -n %1$s link set eth0 up
                ip route add %3$s dev veth-%1$s
                ip route add %4$s dev veth-%1$s
                """.formatted(host.name(), range, host.ipv4(), host.ipv6()));
        host.sh("""
                ip address add %s/32 dev eth0
                ip address add %s/128 dev eth0 nodad
                ip route add default via 10.244.%d.1 dev eth0 onlink
                ip route add default via fe80::1 dev eth0
                """.formatted(host.ipv4(), host.ipv6(), range));
        running.put(pod.getMetadata().getName(), new Running(pod, node, host, new ArrayList<>()));
        return host;
    }

    private Running running(String name) {
        return requireNonNull(running.get(name), name);
    }

    public Host host(String name) {
        return running(name).host;
    }

    public List<String> names() {
        return List.copyOf(running.keySet());
    }

    public void setReady(String name, boolean ready) {
        Running pod = running(name);
        var status = new PodStatusBuilder()
                .withPhase("Running")
                .withHostIP(pod.node.ipv4().toString())
                .withPodIP(pod.host.ipv4().toString())
                .addNewPodIP(pod.host.ipv4().toString())
                .addNewPodIP(pod.host.ipv6().toString())
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .endCondition()
                .build();
        api.pods()
                .inNamespace(pod.pod.getMetadata().getNamespace())
                .withName(name)
                .editStatus(live -> live.edit().withStatus(status).build());
    }

    /** Ends the pods that someone has deleted, which would otherwise wait for a kubelet. */
    public void stopDeleted() {
        names().stream()
                .filter(name -> {
                    Pod live = api.resource(running(name).pod).get();
                    return live == null || live.isMarkedForDeletion();
                })
                .forEach(this::stop);
    }

    public void stop(String name) {
        Running pod = running(name);
        running.remove(name);
        api.resource(pod.pod).withGracePeriod(0).delete();
        pod.servers.forEach(PodServer::close);
        pod.node.sh("ip link delete veth-%1$s".formatted(pod.host.name()));
        Host.CONTROL.run("ip", "netns", "delete", pod.host.name());
    }
}
