package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.readiness.Readiness;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Guest;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Pods;
import io.fairlead.e2e.lab.RealNode;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;

/**
 * The tests of ./dev node, which share one guest. Each starts with no pool or Service and with the quick start's pods,
 * and fails if a pod of Fairlead's restarts, or logs an exception, while it runs.
 */
@Tag("node")
abstract class NodeTest {
    static final RealNode node = new RealNode(step -> {});
    static final Lab lab = node.lab;
    static final Guest guest = node.guest;
    static final Host node1 = lab.nodes.getFirst();
    static final Cluster cluster = new Cluster(lab);
    static final KubernetesClient api = lab.api;
    static final int ECHO_PORT = 9000;

    private Map<String, Integer> restartsBefore = Map.of();

    @BeforeEach
    void startTheWebPods() {
        if (api.apps().deployments().inNamespace("default").withName("web").get() == null) {
            lab.kubectl("apply", "--filename=examples/quick-start/web.yaml");
            lab.kubectl("delete", "service", "web");
        }
        lab.kubectl("rollout", "status", "deployment/web", "--timeout=5m");
        acceptRestarts();
    }

    void acceptRestarts() {
        restartsBefore = pods(null).stream().collect(toMap(NodeTest::name, NodeTest::restarts));
    }

    @AfterEach
    void checkThePodsAndTidy() {
        guest.saveLogs();
        lab.lan.heal();
        lab.lan.reconnect(guest.host, node1);
        lab.pods.names().forEach(lab.pods::stop);
        lab.kubectl("delete", "services", "--field-selector=metadata.name!=kubernetes");
        lab.client.attempt("kubectl", "delete", "flpools,l2advertisements", "--all");
        lab.client.run("ip", "neighbour", "flush", "all");
        assertThat(pods(null))
                .allSatisfy(pod -> assertThat(restarts(pod))
                        .as("restarts of " + name(pod))
                        .isEqualTo(restartsBefore.getOrDefault(name(pod), 0)));
        assertThat(guest.sh("cat /logs/pods/*/*/*.log")).doesNotContain("Exception", "Passing over");
    }

    static void ensureInstalled() {
        if (pods("operator").isEmpty()) {
            node.loadImage();
            node.install();
        }
        eventually()
                .alias("the last test's claims to go")
                .until(() -> cluster.claims().isEmpty());
    }

    /** Fairlead's pods of one role, or of all. */
    static List<Pod> pods(String role) {
        var all = api.pods().inNamespace(Names.DEFAULT_NAMESPACE);
        return (role == null ? all : all.withLabel("app.kubernetes.io/component", role))
                .list()
                .getItems();
    }

    /** Waits until the role has just one pod, which is Ready. */
    static Pod awaitPod(String role) {
        return eventually()
                .alias("the " + role + " to be Ready")
                .until(() -> pods(role), all -> all.size() == 1 && Readiness.isPodReady(all.getFirst()))
                .getFirst();
    }

    static String name(Pod pod) {
        return pod.getMetadata().getName();
    }

    static int restarts(Pod pod) {
        return pod.getStatus().getContainerStatuses().stream()
                .mapToInt(status -> status.getRestartCount())
                .sum();
    }

    static <T extends HasMetadata> T create(T resource) {
        return api.resource(resource).create();
    }

    static void createPool() {
        create(Manifests.pool("lan", "198.18.1.1-198.18.1.20", "fd00:18::1:1-fd00:18::1:20"));
    }

    /** For the web pods' page on port 80, and their echo, in both families if a pool has both. */
    static Service service(String name) {
        return Manifests.service(name)
                .edit()
                .editSpec()
                .withIpFamilyPolicy("PreferDualStack")
                .withPorts()
                .addNewPort()
                .withName("http")
                .withAppProtocol("http")
                .withPort(80)
                .withNewTargetPort(Pods.DEFAULT_PORT)
                .endPort()
                .addNewPort()
                .withName("echo")
                .withPort(ECHO_PORT)
                .endPort()
                .endSpec()
                .build();
    }

    static Service balanced(Service service) {
        service.getMetadata().getAnnotations().put("fairlead.io/balance", "round-robin");
        return service;
    }

    /** Waits until each of the Service's addresses gives the client a page, and returns the first. */
    static Ip awaitServed(String service) {
        Ip first = cluster.awaitAnnounced(service);
        assertThat(cluster.addresses(service))
                .allSatisfy(
                        address -> assertThat(cluster.awaitPage(address, 80)).startsWith("web"));
        return first;
    }

    /** Waits until requests reach the three pods strictly in turn, as they do through the balancer alone. */
    static void awaitRoundRobin(String hostAndPort) {
        eventually().alias("requests to " + hostAndPort + " to take turns").untilAsserted(() -> {
            List<String> replies = new Laptop(lab.client).fetch(hostAndPort, 12);
            assertThat(replies).hasSize(12);
            assertThat(replies.subList(0, 3)).doesNotHaveDuplicates();
            assertThat(replies.subList(3, 12)).isEqualTo(replies.subList(0, 9));
        });
    }

    /** As after a long silence: the client must ask who has each address. */
    static void forgetNeighbours() {
        lab.client.run("ip", "neighbour", "flush", "all");
    }
}
