package io.fairlead.e2e.kubeconfig;

import static io.fairlead.e2e.kubeconfig.Workplace.CLUSTER;
import static io.fairlead.e2e.kubeconfig.Workplace.FAIRLEAD;
import static io.fairlead.e2e.kubeconfig.Workplace.jwt;
import static io.fairlead.e2e.kubeconfig.Workplace.kubeconfig;
import static io.fairlead.e2e.kubeconfig.Workplace.plugin;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.kube.readers.Json;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Exec plugins, and other credentials that change while a command runs, beside the real kubectl. */
class ChangingCredentialsTest extends WorkplaceTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPluginIsToldWhatKubectlTellsIt(boolean provideClusterInfo) throws IOException {
        String cluster = RENAMED
                + ", tls-server-name: api.internal, proxy-url: 'http://127.0.0.1:PROXY', disable-compression: true,"
                + " extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: [a, 1]}}]";
        place.write("config", kubeconfig(cluster, plugin("token t", "provideClusterInfo: " + provideClusterInfo)));

        place.kubectl(Map.of());
        place.configure(Map.of());

        List<String> runs = place.takeRuns();
        JsonNode toldByKubectl = Json.MAPPER.readTree(runs.getFirst());
        assertThat(runs).hasSize(2);
        assertThat(toldByKubectl.path("spec").has("cluster")).isEqualTo(provideClusterInfo);
        assertThat(Json.MAPPER.readTree(runs.getLast())).isEqualTo(toldByKubectl);
    }

    @ParameterizedTest
    @CsvSource({"IfAvailable, true, typed", "Always, true, typed", "Never, true, nothing", "IfAvailable, false, nothing"
    })
    void aPluginMayWarnAndPrompt(String mode, boolean terminal, String token) {
        place.write(
                "config",
                kubeconfig(
                        CLUSTER,
                        plugin("echo Your code? >&2; read code; token ${code:-nothing}", "interactiveMode: " + mode)));
        String fairlead = FAIRLEAD.stream().collect(joining("' '", "'", "' explain"));

        for (String command : List.of("kubectl version", fairlead)) {
            // Through a pipe, because only standard input has to be the terminal.
            Run run = terminal
                    ? place.run(
                            Map.of(),
                            "typed\n",
                            List.of("script", "--quiet", "--command"),
                            command + " | cat",
                            "/dev/null")
                    : place.run(Map.of(), "typed\n", List.of("sh", "-c"), command);

            assertThat(run.output()).contains("Your code?");
            assertThat(place.cluster.takeVisits())
                    .isNotEmpty()
                    .allMatch(visit -> visit.contains("Bearer " + token + ";"));
            assertThat(place.takeRuns())
                    .singleElement()
                    .asString()
                    .contains("\"interactive\":" + token.equals("typed"));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "token t$run                                             |           | t1; t1; t1     | 1",
                "token t$run; expires 2999                               |           | t1; t1; t1     | 1",
                "token t$run; expires $((run < 3 ? 2001 : 2999))         |           | t2; t3; t3     | 3",
                "token t$run                                             | Bearer t1 | t1; t2; t2; t2 | 2",
                "token t$run; expires 2001; test $run = 1                |           | t1; t1; t1     | 2",
                "test $run = 1 && certificate ec; test $run = 1 && exit; certificate rsa | CN=ec | ec; rsa; rsa; rsa | 2"
            })
    void aPluginRunsAgainOnlyWhenItsCredentialExpiresOrIsRefused(String script, String refused, String seen, int runs) {
        place.write("config", kubeconfig(CLUSTER, plugin(script)));
        place.cluster.refuse(Stream.ofNullable(refused).toArray(String[]::new));

        try (KubernetesClient client = Clusters.connect(place.configure(Map.of()))) {
            for (int i = 0; i < 3; i++) {
                client.services().inNamespace("default").list();
            }
        }

        assertThat(place.cluster.takeVisits())
                .map(visit -> visit.replaceFirst(".*(?:Bearer |CN=)(\\w+).*", "$1"))
                .containsExactly(seen.split("; "));
        assertThat(place.takeRuns()).hasSize(runs);
    }

    @Test
    void aRefusedTokenIsReadAgainFromTheKubeconfig() {
        place.write("config", kubeconfig(CLUSTER, "token: old"));
        place.cluster.refuse("Bearer old");
        try (JsonApi api = new JsonApi(place.configure(Map.of()))) {
            assertThatThrownBy(() -> api.get("version"))
                    .isInstanceOfSatisfying(
                            KubernetesClientException.class,
                            refusal -> assertThat(refusal.getCode()).isEqualTo(401));
            assertThat(place.cluster.takeVisits()).hasSize(1);

            place.write("config", kubeconfig(CLUSTER, "token: new"));

            assertThat(api.get("version").ok()).isTrue();
        }
    }

    @Test
    void renewedOidcTokensAreSavedForKubectl() {
        place.write("config", kubeconfig(CLUSTER, oidc(1_000, "first")));

        place.configure(Map.of());

        assertThat(place.read("config")).contains("refresh-token: second");
        assertThat(place.kubectl(Map.of()).exitCode()).isZero();
        assertThat(place.cluster.takeVisits()).singleElement().asString().contains(jwt(4_000_000_001L));
    }
}
