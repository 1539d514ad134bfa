package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Expected faults end in one line that gives the cure. */
class StartupFaultsTest extends LabTest {
    private static void assertFails(Host.Result result, String cure) {
        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.output()).contains(cure).hasLineCount(1);
    }

    private static Map<String, String> kubeconfigWith(String server) throws IOException {
        String config = Files.readString(ControlPlane.ADMIN_KUBECONFIG).replace("https://198.18.0.1:6443", server);
        return Map.of(
                "KUBECONFIG",
                Files.writeString(Lab.WORK.resolve("faulty.kubeconfig"), config).toString());
    }

    @Test
    void noCluster() throws IOException {
        assertFails(
                lab.client.attempt(Map.of("KUBECONFIG", "/run/lab/absent"), "bin/fairlead", "operator"),
                "No cluster is configured");
        assertFails(
                lab.client.attempt(kubeconfigWith("https://127.0.0.1:1"), "bin/fairlead", "operator"),
                "Cannot reach the cluster");
    }

    @Test
    void noCrds() throws IOException {
        // Under this prefix the API server knows no resource at all.
        assertFails(
                lab.client.attempt(kubeconfigWith("https://198.18.0.1:6443/bare"), "bin/fairlead", "operator"),
                "CRDs are not installed");
    }

    @Test
    void noPermissionToCapture() {
        assertFails(
                lab.client.attempt(
                        "setpriv",
                        "--bounding-set=-all",
                        "--inh-caps=-all",
                        "bin/fairlead",
                        "speaker",
                        "--node-name=client"),
                "NET_RAW");
    }
}
