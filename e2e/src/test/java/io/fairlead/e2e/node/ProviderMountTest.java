package io.fairlead.e2e.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** The chart's way to load a provider, with a kubelet's real mounts. It leaves the provider loaded, which the uninstall ends. */
@Order(9)
class ProviderMountTest extends InstalledTest {
    @Test
    void theOperatorLoadsAJarFromAConfigMapAndItsCredentialsFromASecret() throws IOException {
        String example = "examples/haproxy-provider/";
        String namespace = "--namespace=" + Names.DEFAULT_NAMESPACE;
        Path folder = Files.createDirectories(Lab.WORK.resolve("haproxy"));
        Host.CONTROL
                .attempt(
                        Map.of("FAIRLEAD_DIR", folder.toString()),
                        example + "host/fairlead-haproxy-agent",
                        "keys",
                        folder + "/credentials")
                .orThrow("keys");
        lab.kubectl(
                "create", "configmap", "haproxy", namespace, "--from-file=" + example + "target/haproxy-provider.jar");
        lab.kubectl("create", "secret", "generic", "haproxy", namespace, "--from-file=" + folder + "/credentials");

        lab.fairlead.installChart(
                "--reset-then-reuse-values",
                "--wait",
                "--timeout=25m",
                "--set=operator.providers.haproxy.configMap=haproxy,operator.providers.haproxy.secret=haproxy",
                "--set=operator.providers.haproxy.env.HAPROXY_ADDRESSES=" + lab.client.ipv4());
        awaitPod("operator");
        Service outside = service("outside");
        outside.getSpec().setLoadBalancerClass("fairlead.io/haproxy");
        create(outside);

        // No agent runs, and only a provider that has read its credentials gets as far as to find that out.
        try {
            Cluster.eventually()
                    .untilAsserted(() -> assertThat(lab.kubectl("describe", "service", "outside"))
                            .contains("HaproxyUnreachable", lab.client.ipv4() + ":7490"));
        } finally {
            lab.kubectl("delete", "service", "outside", "--wait=false");
            lab.kubectl("patch", "service", "outside", "--patch={\"metadata\":{\"finalizers\":null}}");
        }
    }
}
