package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.e2e.LabTest;
import io.fairlead.e2e.lab.Daemon;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Manifests;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Providers that were compiled against a release's jars run under today's operator. */
class ReleasedProviderTest extends LabTest {
    private static final String EVERY_MEMBER = "com.example.EveryMemberProvider";
    private static final Path BALANCERS = Lab.WORK.resolve("balancers");

    @ParameterizedTest
    @MethodSource(Release.ALL)
    void aJarBuiltAgainstTheReleaseRunsUnchanged(Release release, @TempDir Path folder) throws IOException {
        Path jar = buildJar(release, folder);
        Files.createDirectories(BALANCERS);
        lab.fairlead.operator().stop();
        Daemon operator = lab.fairlead.startOperator("--provider-jar=" + jar);
        try {
            useEveryMember();
            useTheExample();
        } finally {
            operator.stop();
            // After a failure, the example's finalizer would keep its Service for every later test.
            lab.client.attempt("kubectl", "patch", "service/file", "--patch={\"metadata\":{\"finalizers\":null}}");
        }
        assertThat(operator.log())
                .contains("EveryMemberProvider is closed")
                .doesNotContain("failed, and will be tried again", "\tat ");
    }

    private static Path buildJar(Release release, Path folder) throws IOException {
        String jars = release.jars().stream().map(Path::toString).collect(joining(":"));
        Path classes = folder.resolve("classes");
        Path example = release.tree().resolve("e2e/src/test/java/io/fairlead/e2e/provider/FileProvider.java");
        tool(
                "javac",
                "-proc:none",
                "-cp",
                jars,
                "-d",
                classes,
                example,
                release.file("written/EveryMemberProvider.java"));
        Files.write(
                Files.createDirectories(classes.resolve("META-INF/services"))
                        .resolve("io.fairlead.operator.provider.LoadBalancerProvider"),
                List.of("io.fairlead.e2e.provider.FileProvider", EVERY_MEMBER));
        Path jar = folder.resolve("providers.jar");
        tool("jar", "--create", "--file", jar, "-C", classes, ".");
        return jar;
    }

    private static void tool(String name, Object... args) {
        StringWriter output = new StringWriter();
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = ToolProvider.findFirst(name)
                .orElseThrow()
                .run(writer, writer, Stream.of(args).map(String::valueOf).toArray(String[]::new));
        assertThat(exitCode).as(output.toString()).isZero();
    }

    private static Service serve(String name, String loadBalancerClass) {
        Service service = Manifests.service(name);
        service.getSpec().setLoadBalancerClass(loadBalancerClass);
        return api.resource(service).create();
    }

    private static void useEveryMember() {
        Stream.of("retried", "resynced", "refused", "detailed")
                .forEach(name -> serve(name, "example.com/every-member"));
        for (String name : List.of("retried", "resynced")) {
            assertThat(cluster.awaitReason(name, Names.ADDRESS_ASSIGNED, Reason.Assigned))
                    .isEqualTo("Served " + name + ".");
        }
        awaitDescribed("service", "refused", "Warning NoQuota", "Ask for more.");
        assertThat(cluster.awaitReason("detailed", Names.ADDRESS_ASSIGNED, Reason.AssignedOutsidePools))
                .isEqualTo("holds=true warns=true status=True");
        cluster.awaitReason("detailed", Names.NODE_PORTS_READY, Reason.NodePortsReleased);
        awaitDescribed(
                "service",
                "detailed",
                "every.example.com",
                "Normal AnnouncementOff",
                "From a finding.",
                "namespace=fairlead-system classless=false nodes=3 listed=3",
                "Warning OwnRecorder",
                "every-member renewal=true reasons=true");
        assertThat(Host.CONTROL.run("curl", "--silent", "--fail", "--max-time", "20", "http://127.0.0.1:7480/metrics"))
                .containsPattern("example_ensure_calls_total [1-9]");
    }

    private static void useTheExample() {
        Service service = serve("file", "example.com/files");
        String name = "a" + service.getMetadata().getUid().replace("-", "").substring(0, 31);
        awaitDescribed("service", "file", "EnsuredLoadBalancer", name + ".example.com");
        assertThat(cluster.service("file").getFinalizers()).containsExactly("fairlead.io/cleanup-example.com.files");
        lab.kubectl("label", "node", "node3", Names.EXCLUDE_NODE_LABEL + "=");
        try {
            awaitDescribed("service", "file", "UpdatedLoadBalancer");
            eventually().untilAsserted(() -> assertThat(BALANCERS.resolve(name)).hasContent("node1 node2"));
        } finally {
            lab.kubectl("label", "node", "node3", Names.EXCLUDE_NODE_LABEL + "-");
        }
        api.resource(service).delete();
        eventually().until(() -> api.resource(service).get() == null);
        assertThat(BALANCERS.resolve(name)).doesNotExist();
    }
}
