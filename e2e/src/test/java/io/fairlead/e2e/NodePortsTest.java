package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.fabric8.kubernetes.api.model.ServicePort;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NodePortsTest extends LabTest {
    /** TCP and UDP share port 53, and only the port named pinned is pinned. */
    private static final String MANIFEST = """
            apiVersion: v1
            kind: Service
            metadata: {name: web}
            spec:
              type: LoadBalancer
              externalTrafficPolicy: Local
              %s
              ports:
                - {name: pinned, port: 80, nodePort: 30001}
                - {name: tcp, port: 53, protocol: TCP}
                - {name: udp, port: 53, protocol: UDP}
            """;

    enum Tool {
        CLIENT_SIDE_APPLY,
        SERVER_SIDE_APPLY,
        HELM_CLIENT_SIDE,
        HELM_SERVER_SIDE;

        void apply(String extraSpec) {
            String yaml = MANIFEST.formatted(extraSpec);
            switch (this) {
                case CLIENT_SIDE_APPLY -> lab.apply(yaml);
                case SERVER_SIDE_APPLY -> lab.apply(yaml, "--server-side");
                case HELM_CLIENT_SIDE, HELM_SERVER_SIDE -> {
                    Path chart = Lab.WORK.resolve("user-chart");
                    Io.run(() -> {
                        Files.writeString(
                                Files.createDirectories(chart.resolve("templates"))
                                        .resolve("service.yaml"),
                                yaml);
                        Files.writeString(chart.resolve("Chart.yaml"), "{apiVersion: v2, name: user, version: 1.0.0}");
                    });
                    boolean onlyClientSide =
                            Host.CONTROL.run("helm", "version", "--short").startsWith("v3.");
                    assumeFalse(onlyClientSide && this == HELM_SERVER_SIDE, "Helm 3 cannot apply on the server");
                    Host.CONTROL.sh("helm upgrade --install user %s %s"
                            .formatted(chart, onlyClientSide ? "" : "--server-side=" + (this == HELM_SERVER_SIDE)));
                }
            }
        }
    }

    @AfterEach
    void forgetHelmRelease() {
        api.secrets().inNamespace("default").withLabel("owner", "helm").delete();
    }

    private static List<Integer> nodePorts(String service) {
        return cluster.service(service).getSpec().getPorts().stream()
                .map(ServicePort::getNodePort)
                .toList();
    }

    private static void awaitOnlyPinned() {
        Cluster.eventually().untilAsserted(() -> {
            assertThat(nodePorts("web")).containsExactly(30001, null, null);
            assertThat(cluster.service("web").getMetadata().getManagedFields())
                    .noneMatch(entry -> entry.getManager().equals("fairlead-node-ports"));
        });
    }

    private static void pool(NodePortPolicy.Policy policy, String range) {
        create(Manifests.pool(
                "p",
                new PoolSpec(
                        List.of("198.18.1.0/28"),
                        null,
                        null,
                        null,
                        new NodePortPolicy(policy, range),
                        null,
                        null,
                        null,
                        null,
                        List.of(),
                        null)));
    }

    @ParameterizedTest
    @EnumSource
    void turningAllocationOffReleasesWhatTheUserDidNotPin(Tool tool) {
        pool(NodePortPolicy.Policy.Keep, null);
        tool.apply("");
        assertThat(cluster.awaitReason("web", Names.NODE_PORTS_READY, Reason.NodePortsOpen))
                .contains(
                        "NodePort 30001 is open on every node, pinned by the user",
                        "chosen by Kubernetes",
                        "health check");
        Integer healthCheck = cluster.service("web").getSpec().getHealthCheckNodePort();
        tool.apply("allocateLoadBalancerNodePorts: false");
        awaitOnlyPinned();
        tool.apply("allocateLoadBalancerNodePorts: false");
        assertThat(nodePorts("web")).containsExactly(30001, null, null);
        assertThat(cluster.service("web").getSpec().getHealthCheckNodePort())
                .isNotNull()
                .isEqualTo(healthCheck);
    }

    @ParameterizedTest
    @EnumSource
    void policyReleaseSurvivesAReapplyAndYieldsWhenTheUserSaysTrue(Tool tool) {
        pool(NodePortPolicy.Policy.Release, null);
        tool.apply("");
        awaitOnlyPinned();
        tool.apply("");
        assertThat(nodePorts("web")).containsExactly(30001, null, null);
        tool.apply("allocateLoadBalancerNodePorts: true");
        cluster.awaitReason("web", Names.NODE_PORTS_READY, Reason.NodePortsKeptByUser);
        assertThat(nodePorts("web")).doesNotContainNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"CLIENT_SIDE_APPLY", "SERVER_SIDE_APPLY", "HELM_SERVER_SIDE"})
    void anExplicitTrueIsNeverTouched(Tool tool) {
        pool(NodePortPolicy.Policy.Release, null);
        tool.apply("allocateLoadBalancerNodePorts: true");
        cluster.awaitReason("web", Names.NODE_PORTS_READY, Reason.NodePortsKeptByUser);
        assertThat(cluster.service("web").getMetadata().getAnnotations()).doesNotContainKey(Names.NODE_PORTS_RELEASED);
    }

    @Test
    void goingBackToKeepReopensThePorts() {
        pool(NodePortPolicy.Policy.Release, null);
        Tool.CLIENT_SIDE_APPLY.apply("");
        awaitOnlyPinned();
        patchPool("p", "{'spec':{'nodePorts':null}}");
        Cluster.eventually().until(() -> !nodePorts("web").contains(null));
    }

    @Test
    void unpinnedPortsMoveIntoTheRangeUntilItIsFull() {
        // Kubernetes chooses from above the lowest 86 ports, so none of these is taken by chance.
        pool(NodePortPolicy.Policy.Keep, "30010 - 30011");
        Tool.SERVER_SIDE_APPLY.apply("");
        awaitDescribed("service", "web", "chosen by Fairlead from the pool's range");
        List<Integer> moved = nodePorts("web");
        assertThat(moved.getFirst()).isEqualTo(30001);
        assertThat(moved.subList(1, 3)).allMatch(port -> port == 30010 || port == 30011);
        Tool.SERVER_SIDE_APPLY.apply("");
        assertThat(nodePorts("web")).isEqualTo(moved);

        patchPool("p", "{'spec':{'nodePorts':{'range':'30010'}}}");
        create(Manifests.service("late"));
        cluster.awaitReason("late", Names.NODE_PORTS_READY, Reason.NodePortRangeExhausted);
        patchPool("p", "{'spec':{'nodePorts':{'range':'1000-2000'}}}");
        awaitDescribed("service", "late", "The range of valid ports is 30000-32767.");
        patchPool("p", "{'spec':{'nodePorts':{'range':'30010-30020'}}}");
        Cluster.eventually().until(() -> nodePorts("late").stream().allMatch(port -> port <= 30020));
    }

    @Test
    void thePortMysteryIsExplained() {
        lab.applyFile(Path.of("examples/quick-start/pool.yaml"));
        lab.applyFile(Path.of("examples/port-mystery/app.yaml"));
        Ip address = cluster.awaitAnnounced("foo-service");
        int nodePort = nodePorts("foo-service").getFirst();
        awaitDescribed(
                "service",
                "foo-service",
                address + ":5678 (TCP) -> pod port 8080; NodePort " + nodePort
                        + " is open on every node, chosen by Kubernetes, and the address does not need it.");
        Ip node = lab.nodes.getFirst().ipv4();
        assertThat(cluster.awaitPage(node, nodePort)).endsWith("-app");

        lab.kubectl("patch", "service", "foo-service", "-p", "{\"spec\":{\"allocateLoadBalancerNodePorts\":false}}");
        cluster.awaitReason("foo-service", Names.NODE_PORTS_READY, Reason.NodePortsReleased);
        assertThat(lab.kubectl("get", "service", "foo-service")).contains(" 5678/TCP ");
        Cluster.eventually().until(() -> cluster.fetch(node, nodePort, "/").isEmpty());
        Stream.of("foo-app", "bar-app")
                .forEach(pod -> Cluster.eventually().until(() -> cluster.fetch(address, 5678, "/"), pod::equals));
    }
}
