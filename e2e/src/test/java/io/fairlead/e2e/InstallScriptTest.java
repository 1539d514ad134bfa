package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Lab;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ./dev install and the base image, with shell functions in the place of the cluster's and the engines' programs. */
@Tag("linux")
class InstallScriptTest {
    /** A minikube with one stopped node, on a machine with no apt-get and no engine. */
    private static final String MACHINE = """
            source scripts/install.sh
            mkdir -p "$FAIRLEAD_CACHE"/{tools,dist/target}
            ln -s "$PWD"/{scripts,pom.xml} "$FAIRLEAD_CACHE"
            cd "$FAIRLEAD_CACHE"
            for tool in cat cksum find ln mkdir mv readlink sed sort tar uname; do ln -s "$(command -v $tool)" tools; done
            PATH=$PWD/tools
            echo id >dist/target/jib-image.id
            loaded=$local_image:$(product_version) failing=nothing
            build_image() { echo built; image_runtime=native; }
            helm() { echo "helm $*"; [[ $1 != "$failing" ]]; }
            kubectl() { if [[ $1 == config ]]; then echo minikube; else echo "kubectl $*"; [[ "$*" != "$failing"* ]]; fi; }
            minikube() { if [[ $1 == status ]]; then echo "host: Running"; return 7; else echo "$loaded"; fi; }
            """;

    private static final String PODMAN = """
            docker() { return 1; }
            podman() { [[ $1 == info ]] || { echo "podman $*" >&2; tar -tf -; }; }
            """;

    @TempDir
    Path cache;

    /** Returns the output, and then the exit code. */
    private String run(String script) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("bash", "-euo", "pipefail", "-c", MACHINE + script)
                .directory(Lab.CHECKOUT.toFile())
                .redirectErrorStream(true);
        builder.environment().put("FAIRLEAD_CACHE", cache.toString());
        Process bash = builder.start();
        return new String(bash.getInputStream().readAllBytes(), UTF_8) + "exit " + bash.waitFor();
    }

    @ParameterizedTest
    @CsvSource({"nothing, true", "get crd, false"})
    void itInstallsBesideAStoppedNodeAndLeavesCrdsThatExist(String failing, boolean skips) throws Exception {
        assertThat(run(PODMAN + "failing='" + failing + "'; install_locally --timeout 4m"))
                .contains(
                        "runtime=native,",
                        "--skip-crds=" + skips,
                        "daemonset/fairlead-speaker --namespace fairlead-system --timeout 4m")
                .endsWith("exit 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            :                                             | 1
            echo >dist/target/report.txt                  | 1
            echo edit >>dist/src/main/target/Code.java    | 2
            mv dist/src/main/target/{Code,Other}.java     | 2
            echo other >dist/target/image-amd64.tar       | 2
            echo other >dist/target/lib/fairlead-cli.jar  | 2
            echo new >dist/target/native/fairlead         | 2
            FAIRLEAD_RUNTIME=another                      | 2
            """)
    void theImageIsBuiltAgainOnlyAfterAChange(String change, int builds) throws Exception {
        String output = run("""
                mkdir -p dist/src/main/target dist/target/{lib,native}
                echo code >dist/src/main/target/Code.java
                need_current_image amd64
                %s
                image_runtime=unknown
                need_current_image amd64
                echo "$image_runtime"
                """.formatted(change));

        assertThat(output.lines().filter("built"::equals)).hasSize(builds);
        assertThat(output).endsWith("native\nexit 0");
    }

    @Test
    void allThatIsMissingIsNamedAtOnce() throws Exception {
        assertThat(run("unset -f minikube; install_locally"))
                .contains("is not a running kind or minikube cluster", "docker, podman or nerdctl")
                .endsWith("exit 1");
    }

    @Test
    void anImageThatDidNotArriveEndsIt() throws Exception {
        assertThat(run(PODMAN + "loaded=another; install_locally"))
                .contains("minikube did not load localhost/fairlead:")
                .doesNotContain("helm upgrade")
                .endsWith("exit 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upgrade", "rollout"})
    void podsThatDoNotStartAreShown(String failing) throws Exception {
        assertThat(run(PODMAN + "failing=" + failing + "; install_locally"))
                .contains("kubectl get pods", "Fairlead did not start")
                .endsWith("exit 1");
    }

    @Test
    void theBaseGoesThroughTheStreamsOfTheEngineThatRuns() throws Exception {
        assertThat(run(PODMAN + "need_debian_base arm64; cat \"${debian_base#tar://}\""))
                .contains("podman run")
                .doesNotContain("--volume")
                .endsWith("base-image.sh\ndebian.sh\ndebian-13-keys.asc\nexit 0");
    }

    @Test
    void aLaterJdkBuildsTheCodeButDoesNotLinkTheBase() throws Exception {
        String output = run("""
                for release in 25 26; do
                  mkdir -p jdk-$release/lib/jvm/bin
                  echo "JAVA_VERSION=\\"$release\\"" >jdk-$release/lib/jvm/release
                  for program in javac jlink; do ln -s /bin/true jdk-$release/lib/jvm/bin/$program; done
                done
                export JAVA_HOME=$PWD/jdk-26/lib/jvm
                apt-get() { :; }
                scripts/base-image.sh() { cat "$JAVA_HOME/release"; }
                need_jdk
                need_debian_base arm64
                echo "$JAVA_HOME"
                """);

        assertThat(output).contains("JAVA_VERSION=\"25").endsWith("jdk-26/lib/jvm\nexit 0");
    }
}
