package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.L2Advertisement;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.model.addresses.Ip;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Seeing the whole cluster, steering it, and learning why an address moved. */
class DayTwoTest extends LabTest {
    private final Laptop laptop = new Laptop(lab.client);

    /** With its line breaks and columns flattened. */
    private String fairlead(int exitCode, String commandLine) {
        Host.Result result = laptop.run(commandLine.split(" ", -1));
        assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        return result.output().replaceAll("\\s+", " ");
    }

    private static String pinOf(String service) {
        return cluster.service(service).getMetadata().getAnnotations().get(Names.NODE);
    }

    @Test
    void addressesAreMovedPinnedAndEvenedOutAndEachMoveIsRemembered() {
        create(Manifests.pool("lan", "198.18.1.1-198.18.1.9", "fd00:18::1:1"));
        Ip address = serveFromNode1(dualStack(Manifests.service("web")));

        try (Sniffer sniffer = new Sniffer(lab.client)) {
            assertThat(fairlead(0, "move svc/web --to Node2"))
                    .contains(address + " from node1", "will break", "is now on node2");
            cluster.addresses("web").forEach(each -> awaitOnlyAnswerFrom(sniffer, each, lab.node("node2")));
        }
        lab.fairlead.speaker(lab.node("node1")).awaitLog(address + ": leaving it to node node2");
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
        assertThat(pinOf("web")).isNull();
        assertThat(fairlead(1, "move web --to nod3")).contains("Did you mean node3?");

        lab.announceShutdown(lab.node("node3"));
        try {
            lab.fairlead.operator().awaitLog("Node node3 is shutting down");
            assertThat(fairlead(1, "move web --to node3 --pin")).contains("did not arrive", "node3 is shutting down");
            assertThat(pinOf("web")).isNull();
        } finally {
            lab.setCondition(lab.node("node3"), "Ready", true);
        }

        assertThat(fairlead(0, "move web --to node2 --pin")).contains("is now pinned to node2");
        lab.kubectl("cordon", "node2");
        try {
            assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.AnnouncedAwayFromPin))
                    .contains("That node is cordoned.");
        } finally {
            lab.kubectl("uncordon", "node2");
        }
        eventually()
                .until(() ->
                        cluster.addresses("web").stream().map(cluster::holder).allMatch(lab.node("node2")::equals));
        awaitDescribed(
                "service",
                "web",
                address + " has moved from node node1 to node2, because a user asked for node2",
                "because node2 was cordoned");
        assertThat(fairlead(0, "explain web --wait=0"))
                .contains(address + " node1 node2 a user asked for node2", "node2 was cordoned");
        assertThat(Host.CONTROL.run("curl", "--silent", "http://127.0.0.1:7480/metrics"))
                .containsPattern("fairlead_address_moves_total\\{cause=\"Requested\"} [1-9]")
                .contains("fairlead_address_holder{address=\"%s\",holder=\"node2\",pool=\"lan\"} 1".formatted(address));

        L2Advertisement oneNode = create(Manifests.advertisement("node2"));
        List<Ip> others = Stream.of("a", "b", "c", "d")
                .map(name -> {
                    create(Manifests.service(name));
                    return cluster.awaitAnnounced(name);
                })
                .toList();
        api.resource(oneNode).delete();
        others.forEach(each -> cluster.awaitGuarded(each, 2));

        assertThat(fairlead(0, "rebalance --dry-run"))
                .contains("node1 0, node2 6, node3 0.", "Would move default/a", "node1 2, node2 2, node3 2.");
        assertThat(others).extracting(each -> cluster.holder(each).name()).containsOnly("node2");
        assertThat(fairlead(0, "rebalance")).doesNotContain("default/web", "did not arrive");
        assertThat(others)
                .extracting(each -> cluster.holder(each).name())
                .containsExactlyInAnyOrder("node1", "node1", "node3", "node3");
        assertThat(Stream.of("a", "b", "c", "d").map(DayTwoTest::pinOf)).containsOnlyNulls();
    }

    @Test
    void aRollingDrainMovesNoAddressMoreThanTwiceAndNoneIfTheAdvertisementSaysSo() {
        create(Manifests.pool("lan", "198.18.1.1-198.18.1.9"));
        List<Ip> addresses = Stream.of("a", "b", "c")
                .map(name -> {
                    create(Manifests.service(name));
                    return cluster.awaitAnnounced(name);
                })
                .toList();
        for (Host node : lab.nodes) {
            addresses.forEach(each -> cluster.awaitGuarded(each, 2));
            whileCordoned(
                    node,
                    () -> eventually()
                            .until(() -> addresses.stream().map(cluster::holder).noneMatch(node::equals)));
        }
        assertThat(addresses)
                .allSatisfy(each -> assertThat(cluster.claim(each)
                                .getMetadata()
                                .getAnnotations()
                                .get(Names.MOVES)
                                .lines())
                        .hasSizeBetween(1, 2));

        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: L2Advertisement
                metadata: {name: stay}
                spec: {moveOnCordon: false}
                """);
        Host holder = cluster.holder(addresses.getFirst());
        whileCordoned(
                holder,
                () -> forAWhile(
                        Duration.ofSeconds(2),
                        () -> assertThat(cluster.holder(addresses.getFirst())).isEqualTo(holder)));
    }

    private static void whileCordoned(Host node, Runnable check) {
        lab.kubectl("cordon", node.name());
        try {
            check.run();
        } finally {
            lab.kubectl("uncordon", node.name());
        }
    }

    @Test
    void statusFollowsTheClusterAndNamesWhatBreaksIt() {
        create(Manifests.pool("lan", "198.18.1.1-198.18.1.4"));
        Ip address = serve(Manifests.service("web"), lab.node("node1"));
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: L2Advertisement
                metadata: {name: edge}
                spec:
                  preferredNodeSelectors: [{weight: 10, preference: {matchLabels: {kubernetes.io/hostname: node3}}}]
                  ipAddressPools: [lan, lna]
                """);
        eventually()
                .untilAsserted(() -> assertThat(fairlead(0, "status"))
                        .contains(
                                "No fault found",
                                "lan IPv4 [#####...............] 1 3",
                                "node3 fit 1 " + address,
                                "Did you mean lan?"));

        try (Daemon watch = laptop.start("status", "--watch")) {
            watch.awaitLog("No fault found");
            create(annotated("lost", Names.POOL, "nowhere"));
            lab.apply("""
                    apiVersion: v1
                    kind: ConfigMap
                    metadata: {name: kube-proxy, namespace: kube-system}
                    data:
                      config.conf: |
                        mode: "ipvs"
                        ipvs: {strictARP: false}
                    ---
                    apiVersion: apps/v1
                    kind: DaemonSet
                    metadata: {name: speaker, namespace: kube-system}
                    spec:
                      selector: {matchLabels: {app: metallb}}
                      template:
                        metadata: {labels: {app: metallb}}
                        spec: {containers: [{name: speaker, image: "quay.io/metallb/speaker:v0.15.2"}]}
                    """);
            lab.kubectl(
                    "patch",
                    "daemonset/speaker",
                    "-n",
                    "kube-system",
                    "--subresource=status",
                    "--type=merge",
                    "-p",
                    "{\"status\":{\"numberReady\":1}}");
            watch.awaitLog("MetalLB runs here too, as kube-system/speaker").awaitLog("default/lost: ");

            JsonNode json = api.getKubernetesSerialization().unmarshal(fairlead(1, "status -o json"), JsonNode.class);
            assertThat(json.path("problems").findValuesAsText("reason"))
                    .containsExactlyInAnyOrder("StrictArpOff", "SelectsNothing", "AnotherLoadBalancer");
            assertThat(json.path("troubled").findValuesAsText("service")).containsExactly("default/lost");
        } finally {
            lab.kubectl(
                    "delete", "-n", "kube-system", "--ignore-not-found", "configmap/kube-proxy", "daemonset/speaker");
        }
        awaitDescribed("fll2", "edge", "SelectsNothing", "Did you mean lan?");
    }
}
