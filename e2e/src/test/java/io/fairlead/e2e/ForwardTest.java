package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.lab.PodServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ForwardTest extends LaptopLabTest {
    @Test
    void reachesEveryPodInTurnAndOutlivesThemAll() {
        hideNodes();
        List<String> first = applyLaptopExample();
        try (Daemon forward = laptop.start("forward", "svc/hello", "9000:8000")
                .awaitLog("Forwarding 127.0.0.1:9000 -> default/hello:8000, balancing each request")) {
            awaitTurns("127.0.0.1:9000", first);
            assertThat(lab.client.run("ss", "-Hltn")).contains("127.0.0.1").doesNotContain("0.0.0.0:9000", "*:9000");

            first.forEach(lab.pods::stop);
            forward.awaitLog("No pod is ready");
            eventually().until(() -> {
                lab.pods.runPending();
                return lab.pods.names().size() == 3;
            });

            assertThat(lab.pods.names()).doesNotContainAnyElementsOf(first);
            awaitTurns("127.0.0.1:9000", lab.pods.names());
            assertThat(laptop.run("forward", "hello", "9000:8000")).satisfies(clash -> {
                assertThat(clash.exitCode()).isEqualTo(1);
                assertThat(clash.output())
                        .contains("Another program listens on 127.0.0.1:9000")
                        .hasLineCount(1);
            });
        }
    }

    @Test
    void carriesLargeStreamsBothWaysAndPassesOverAPodThatDoesNotListen() throws Exception {
        Host echoing = lab.pods.start("echoing", "web", lab.node("node1"));
        lab.pods.start("deaf", "web", lab.node("node2"));
        lab.apply("""
                apiVersion: v1
                kind: Service
                metadata: {name: web}
                spec:
                  selector: {app: web}
                  ports: [{name: echo, port: 80, targetPort: 7000}]
                """);
        byte[] sent = new byte[6 << 20];
        new Random(1).nextBytes(sent);
        Path upload = Files.write(Lab.WORK.resolve("upload"), sent);
        Path download = Lab.WORK.resolve("download");
        try (PodServer _ = new PodServer(echoing, 7000, ForwardTest::echo);
                Daemon forward =
                        laptop.start("forward", " Service/WEB", "9001:Echo").awaitLog("Pods: deaf, echoing")) {
            for (int i = 0; i < 2; i++) {
                lab.client.run(
                        "curl",
                        "--silent",
                        "--fail",
                        "--max-time",
                        "60",
                        "--limit-rate",
                        "20M",
                        "--data-binary",
                        "@" + upload,
                        "--output",
                        download.toString(),
                        "http://127.0.0.1:9001");
                assertThat(Files.mismatch(upload, download)).isEqualTo(-1);
                Files.delete(download);
            }
            assertThat(forward.log()).contains("skipping pod deaf", "connection refused");
            eventually().until(() -> kubelets.openConnections() == 0);
        } finally {
            Files.delete(upload);
        }
    }

    @Test
    void aRefusalThatComesLateCostsOneRequestAtMost() {
        kubelets.refuseOnlyAfter(Duration.ofMillis(200));
        Host listening = lab.pods.start("listening", "web", lab.node("node1"));
        lab.pods.start("deaf", "web", lab.node("node2"));
        create(Manifests.service("web")
                .edit()
                .editSpec()
                .editFirstPort()
                .withNewTargetPort(7000)
                .endPort()
                .endSpec()
                .build());

        try (PodServer _ = new PodServer(listening, 7000, PodServer.naming("listening"));
                Daemon forward = laptop.start("forward", "default/web", ":80/TCP", "--http")
                        .awaitLog("Pods: deaf, listening")) {
            String local = forward.log().replaceFirst("(?s).*Forwarding (\\S+) .*", "$1");
            assertThat(laptop.fetch(local, 12)).hasSizeGreaterThanOrEqualTo(11).containsOnly("listening");
            assertThat(forward.log()).contains("balancing each request", "skipping pod deaf");
        }
    }

    private static void echo(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
