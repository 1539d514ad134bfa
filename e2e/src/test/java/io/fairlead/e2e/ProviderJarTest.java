package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.lab.Cluster;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import io.fairlead.e2e.provider.FileProvider;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.provider.LoadBalancerProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;

class ProviderJarTest extends LabTest {
    private static final Path FOLDER = Path.of(FileProvider.LAB_FOLDER);

    private static Path buildJar() throws IOException {
        Path jar = Lab.WORK.resolve("file-provider.jar");
        String classFile = FileProvider.class.getName().replace('.', '/') + ".class";
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                InputStream in = FileProvider.class.getResourceAsStream("/" + classFile)) {
            out.putNextEntry(new JarEntry(classFile));
            in.transferTo(out);
            out.putNextEntry(new JarEntry("META-INF/services/" + LoadBalancerProvider.class.getName()));
            out.write(FileProvider.class.getName().getBytes(UTF_8));
        }
        return jar;
    }

    @Test
    void aProviderFromAJarGetsRetriesEventsNodesAndAFinalizer() throws IOException {
        Path broken = Files.createFile(Files.createDirectories(FOLDER).resolve("broken"));
        lab.fairlead.operator().stop();
        lab.fairlead.startOperator("--provider-jar=" + buildJar());
        Service service = Manifests.bareService("web", Family.IPv4);
        service.getSpec().setLoadBalancerClass(FileProvider.CLASS);
        Path balancer = FOLDER.resolve(new FileProvider().name(create(service)));
        awaitDescribed(
                "service",
                "web",
                "EnsuringLoadBalancer",
                "SyncLoadBalancerFailed",
                "ProviderFailed",
                "the file service is down");
        assertThat(cluster.service("web").getFinalizers()).containsExactly("fairlead.io/cleanup-example.com.files");

        Files.delete(broken);
        awaitDescribed("service", "web", "EnsuredLoadBalancer", ".example.com", "NodePortsRequired");
        patchService("web", "{'spec':{'allocateLoadBalancerNodePorts':true}}");
        assertThat(cluster.awaitReason("web", Names.NODE_PORTS_READY, Reason.NodePortsOpen))
                .contains("the address needs it");
        lab.kubectl("label", "node", "node3", Names.EXCLUDE_NODE_LABEL + "=");
        try {
            awaitDescribed("service", "web", "UpdatedLoadBalancer");
            assertThat(balancer).hasContent("node1 node2");
        } finally {
            lab.kubectl("label", "node", "node3", Names.EXCLUDE_NODE_LABEL + "-");
        }

        Files.createFile(broken);
        deleteService("web");
        awaitDescribed("service", "web", "DeleteLoadBalancerFailed");
        assertThat(balancer).exists();
        Files.delete(broken);
        Cluster.eventually().until(() -> api.resource(service).get() == null);
        assertThat(balancer).doesNotExist();
    }
}
