package io.fairlead.e2e;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.Speaker;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.Sniffer;
import io.fairlead.e2e.lab.Workload;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DisasterTest extends LabTest {
    private final Sniffer sniffer = new Sniffer(lab.client);

    @BeforeEach
    void createPool() {
        create(Manifests.pool("p", "198.18.13.1-198.18.13.20"));
    }

    @AfterEach
    void closeSniffer() {
        sniffer.close();
    }

    private void awaitAnswers(Ip address, int count) {
        Cluster.eventually()
                .alias(count + " to answer for " + address)
                .until(() -> sniffer.whoHas(address).size() == count);
    }

    @Test
    void afterAPowerCutOneOfTwoStandbysTakesOverWithNoApiServer() {
        Ip address = serveFromNode1(Manifests.service("web"));
        Host holder = lab.node("node1");
        Map<Host, Workload> standbys =
                Stream.of(lab.node("node2"), lab.node("node3")).collect(toMap(node -> node, lab.fairlead::speakerPod));
        for (Host standby : standbys.keySet()) {
            Path saved = Lab.WORK.resolve("speaker-" + standby.name() + "/var/lib/fairlead/state.jsonl");
            Cluster.eventually()
                    .ignoreExceptions()
                    .until(() -> Files.readAllLines(saved).stream()
                                    .anyMatch(line -> line.contains("witnessed")
                                            && line.contains(holder.mac().toString()))
                            && Files.readString(saved).contains("\"standbys\":[\"node2\",\"node3\"]"));
        }
        lab.lan.hideApiServer();
        lab.nodes.forEach(node -> lab.fairlead.speaker(node).kill());
        lab.lan.cut(holder);

        standbys.forEach(lab.fairlead::launchSpeaker);
        standbys.keySet().forEach(node -> lab.fairlead.speaker(node).awaitLog("Speaking for node"));
        assertThat(cluster.awaitPage(address, 80)).isEqualTo("web");
        awaitAnswers(address, 1);
        forAWhile(
                Duration.ofSeconds(2), () -> assertThat(sniffer.whoHas(address)).hasSize(1));
    }

    @Test
    void everyRoleNoticesARestoreOfEtcdAndAChangeOfAuthority() {
        create(Manifests.bareService("kept", Family.IPv4));
        Ip kept = cluster.awaitAnnounced("kept");
        lab.controlPlane.whileStopped("cp -r etcd snapshot; cp -r certificates first-certificates");
        List<Ip> lost = IntStream.range(0, 6)
                .mapToObj(n -> {
                    lab.kubectl("create", "service", "loadbalancer", "lost" + n, "--tcp=80");
                    return cluster.awaitAnnounced("lost" + n);
                })
                .toList();
        List<Daemon> speakers = lab.nodes.stream().map(lab.fairlead::speaker).toList();
        Workload operatorPod = lab.fairlead.operatorPod("operator");

        // The new certificate is made at the start, where the roles' kubeconfigs look for it.
        lab.controlPlane.whileStopped("rm -r etcd certificates; mv snapshot etcd");
        try {
            Cluster.eventually()
                    .alias("the operator to start afresh")
                    .until(() -> !lab.fairlead.operator().isAlive());
            assertThat(lab.fairlead.operator().log()).contains("etcd was restored");
            // As the kubelet would. In its last moments the old one may have put back claims of the lost Services.
            lab.fairlead.launchOperator(operatorPod).awaitLog("Serving Services");
            lost.forEach(address -> awaitAnswers(address, 0));
        } finally {
            lab.controlPlane.whileStopped("rm -r certificates; mv first-certificates certificates");
            lab.startProxies("iptables");
        }
        create(Manifests.bareService("new", Family.IPv4));
        awaitAnswers(cluster.awaitAnnounced("new"), 1);
        awaitAnswers(kept, 1);
        assertThat(speakers).allMatch(Daemon::isAlive);
    }

    @Test
    void withoutTheCrdsTheConditionSaysWhatIsMissingAndTheAddressComesBackWithThem() {
        create(Manifests.bareService("web", Family.IPv4));
        Ip address = cluster.awaitAnnounced("web");
        lab.kubectl("delete", "--filename=charts/fairlead/crds");
        try {
            Cluster.eventually()
                    .untilAsserted(() -> assertThat(cluster.awaitReason("web", Names.ANNOUNCED, Reason.CrdsMissing))
                            .contains("addressclaims.fairlead.io"));
            awaitAnswers(address, 0);
        } finally {
            lab.kubectl("apply", "--server-side", "--field-manager=helm", "--filename=charts/fairlead/crds");
            lab.kubectl("wait", "--for=condition=Established", "--filename=charts/fairlead/crds");
        }

        assertThat(cluster.awaitAnnounced("web")).isEqualTo(address);
        awaitAnswers(address, 1);
        Cluster.eventually()
                .until(() -> api.resources(Speaker.class).list().getItems().size() == lab.nodes.size());
    }
}
