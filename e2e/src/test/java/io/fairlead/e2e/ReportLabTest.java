package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.model.addresses.Ip;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReportLabTest extends LabTest {
    @Test
    void aRestrictedUserGetsAReportWithNoSecretWhileTheOperatorIsDown() {
        create(Manifests.pool("lan", "198.18.1.1"));
        create(annotated("web", "example.com/hook", "https://me:plantedInUrl@example.com"));
        Ip address = cluster.awaitAnnounced("web");
        Cluster.eventually().until(() -> lab.kubectl("get", "events").contains(address.toString()));
        lab.fairlead.operator().stop();
        lab.apply("""
                apiVersion: fairlead.io/v1beta1
                kind: BGPPeer
                metadata: {name: router, labels: {team: plantedLabel}}
                spec: {peerAddress: 198.18.0.50, myASN: 64513, peerASN: 64512, password: plantedPassword}
                """);
        assertThat(lab.kubectl("get", "bgppeer", "router", "--output=jsonpath={.metadata.annotations}"))
                .contains("plantedPassword");
        try {
            lab.kubectl("create", "serviceaccount", "reporter");
            lab.kubectl("create", "role", "reporter", "--verb=get,list", "--resource=services,endpointslices,events");
            lab.kubectl("create", "rolebinding", "reporter", "--role=reporter", "--serviceaccount=default:reporter");
            lab.kubectl(
                    "create",
                    "clusterrole",
                    "reporter",
                    "--verb=list",
                    "--resource=bgppeers,addressclaims,speakers,leases");
            lab.kubectl(
                    "create",
                    "clusterrolebinding",
                    "reporter",
                    "--clusterrole=reporter",
                    "--serviceaccount=default:reporter");
            String token = lab.kubectl("create", "token", "reporter").strip();
            Path kubeconfig = ControlPlane.writeKubeconfig(Lab.WORK.resolve("reporter.kubeconfig"), token);

            Laptop laptop = new Laptop(lab.client);
            Map<String, String> restricted = laptop.report("--kubeconfig=" + kubeconfig);

            assertThat(restricted.toString()).doesNotContain("planted", token);
            assertThat(restricted.get("README.txt"))
                    .contains("Kubernetes:  v1.", "only default was tried", "Not allowed to read nodes.")
                    .contains("Not allowed to read pods in the namespace fairlead-system.");
            assertThat(restricted.get("status.txt")).contains("The operator is stopped");
            assertThat(restricted.get("objects/bgppeers.json")).contains("198.18.0.50", "last-applied-configuration");
            assertThat(Stream.of("services", "addressclaims", "events"))
                    .allSatisfy(kind -> assertThat(restricted.get("objects/" + kind + ".json"))
                            .contains(address.toString()));

            Map<String, String> whole = laptop.report();

            assertThat(whole.toString()).doesNotContain("planted");
            assertThat(whole.get("README.txt")).doesNotContain("Not allowed", "Could not", "no CRD");
            assertThat(whole.get("objects/daemonsets.json"))
                    .contains("--failover-time=1.5s")
                    .as("the chart's own command")
                    .doesNotContainPattern("\"command\" *: \\[[^]]*<hidden");
        } finally {
            lab.kubectl(
                    "delete", "--ignore-not-found", "sa,role,rolebinding,clusterrole,clusterrolebinding", "reporter");
        }
    }
}
