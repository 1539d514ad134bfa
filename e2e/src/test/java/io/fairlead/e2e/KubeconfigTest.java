package io.fairlead.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.kubeconfig.StandInProxy;
import io.fairlead.e2e.lab.ControlPlane;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Laptop;
import io.fairlead.e2e.lab.Manifests;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A few of KubectlParityTest's kubeconfigs, against the real API server. */
class KubeconfigTest extends LaptopLabTest {
    private static final String SERVER = "server: \"https://198.18.0.1:6443\"";
    /** Only the proxy can reach this name, and the server's certificate does not have it. */
    private static final String BEHIND_PROXY =
            "server: 'https://cluster.test:6443', tls-server-name: kubernetes.default";

    private static String kubeconfig(String cluster) throws IOException {
        String plugin = """
                exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: sh, args: [-c, \
                'echo Your login ends soon. >&2; \
                echo ''{"kind": "ExecCredential", "apiVersion": "client.authentication.k8s.io/v1", "status": {"token": "$1"}}''']}""";
        String text = Files.readString(ControlPlane.ADMIN_KUBECONFIG)
                .replace(SERVER, cluster)
                .replaceFirst("token: ([^}]+)", plugin);
        return "--kubeconfig=" + Files.writeString(Lab.WORK.resolve("unusual.kubeconfig"), text);
    }

    private static StandInProxy proxy() throws IOException {
        return new StandInProxy(new ServerSocket(0, 0, Host.CONTROL.ipv4().toInetAddress()), true);
    }

    private static void assertBothGetIn(Host host, Map<String, String> environment, String kubeconfig) {
        for (Host.Result result : List.of(
                host.attempt(environment, "kubectl", "get", "services", kubeconfig),
                host.attempt(environment, Laptop.FAIRLEAD, "explain", kubeconfig))) {
            assertThat(result.output()).containsOnlyOnce("Your login ends soon.");
            assertThat(result.exitCode()).as(result.output()).isZero();
        }
    }

    @Test
    void aServerUnderAnotherNameAndAPluginThatWarns() throws IOException {
        create(Manifests.pool("lan", "198.18.1.0/28"));
        String server = "server: 'https://127.0.0.2:6443', tls-server-name: kubernetes.default";

        assertBothGetIn(Host.CONTROL, Map.of(), kubeconfig(server));
    }

    @ParameterizedTest
    @CsvSource({"198.18.0.0/24, false", "198.18.0.1:443, true"})
    void theEnvironmentsProxy(String noProxy, boolean proxied) throws IOException {
        create(Manifests.pool("lan", "198.18.1.0/28"));
        try (StandInProxy proxy = proxy()) {
            Map<String, String> environment = Map.of("HTTPS_PROXY", "198.18.0.1:" + proxy.port(), "NO_PROXY", noProxy);

            assertBothGetIn(lab.client, environment, kubeconfig(SERVER));

            assertThat(proxy.ways()).hasSize(proxied ? 2 : 0);
        }
    }

    @ParameterizedTest
    @CsvSource({"http", "socks5"})
    void forwardGoesThroughTheProxy(String scheme) throws IOException {
        List<String> pods = applyLaptopExample();
        try (StandInProxy proxy = proxy();
                Daemon _ = laptop.start(
                                "forward",
                                "svc/hello",
                                "9000:8000",
                                kubeconfig(BEHIND_PROXY
                                        + ", proxy-url: '%s://ann:pw@198.18.0.1:%d'".formatted(scheme, proxy.port())))
                        .awaitLog("Forwarding 127.0.0.1:9000")) {
            awaitTurns("127.0.0.1:9000", pods);

            assertThat(proxy.ways().values()).containsOnly(scheme + " ann:pw to cluster.test");
        }
    }
}
