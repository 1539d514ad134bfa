package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Lab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** bin/fairlead, on a copy of the build. */
class LauncherTest {
    @TempDir
    Path folder;

    private String shell(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().put("CHECKOUT", Lab.CHECKOUT.toString());
        builder.environment().put("FAIRLEAD_CACHE", folder.resolve("cache").toString());
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    private List<Path> cached() throws IOException {
        try (Stream<Path> files = Files.list(folder.resolve("cache"))) {
            return files.toList();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "operator, operator-framework-core.jar, netty-transport.jar",
        "speaker, pcap4j-core.jar, operator-framework-core.jar",
        "balancer, netty-transport-native-epoll-linux-aarch_64.jar, pcap4j-core.jar"
    })
    void eachRoleHasItsOwnJarsAndNoOthers(String role, String own, String foreign) throws IOException {
        Path lib = Lab.CHECKOUT.resolve("dist/target/lib");
        try (JarFile jar = new JarFile(lib.resolve("fairlead-" + role + ".jar").toFile())) {
            assertThat(jar.getManifest()
                            .getMainAttributes()
                            .getValue("Class-Path")
                            .split(" "))
                    .contains(own)
                    .doesNotContain(foreign, "fairlead-cli.jar")
                    .allSatisfy(name -> assertThat(lib.resolve(name)).exists());
        }
    }

    @Test
    void theClassCacheComesFromAWholeRunAndFollowsAnUpgrade() throws Exception {
        shell("mkdir dist; cp -r \"$CHECKOUT\"/{bin,scripts,dist/target/lib} .; cp \"$CHECKOUT\"/dist/*.options dist");
        assertThat(shell("bin/fairlead explain --kubeconfig=missing || echo \"ended with $?\""))
                .contains("Cannot read the kubeconfig", "ended with 3");
        assertThat(cached()).isEmpty();

        shell("bin/fairlead --help");
        List<Path> before = cached();
        shell("touch -t 202001010000 lib/fairlead-dist.jar; bin/fairlead --help");

        assertThat(cached()).hasSize(1).doesNotContainAnyElementsOf(before);
        assertThat(shell("FAIRLEAD_JAVA_OPTIONS=-Xlog:class+load bin/fairlead --help"))
                .contains(" picocli.CommandLine source: shared objects file");
    }
}
