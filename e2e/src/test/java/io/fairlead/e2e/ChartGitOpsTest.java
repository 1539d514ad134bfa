package io.fairlead.e2e;

import static io.fairlead.e2e.Chart.EVERY_VALUE;
import static io.fairlead.e2e.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Argo CD and Flux need of the chart: the same objects every time, which the API server keeps as they are. */
class ChartGitOpsTest {
    private static final Set<String> MEANT_EMPTY = Set.of("selector", "emptyDir", "node-role.kubernetes.io/worker");

    @Test
    void objectsDependOnlyOnTheValuesAndTheNamespace() throws IOException {
        try (Stream<Path> files = Files.list(Chart.FOLDER.resolve("templates"))) {
            assertThat(files.filter(file -> !file.endsWith("NOTES.txt")))
                    .isNotEmpty()
                    .allSatisfy(
                            file -> assertThat(file)
                                    .content()
                                    .doesNotContainPattern(
                                            "\\.Capabilities|\\.Release\\.(?!Namespace)|\\b(lookup|now|uuidv4|rand[A-Z]\\w*)\\b"));
        }
        assertThat(render(EVERY_VALUE, "--is-upgrade")).isEqualTo(render(EVERY_VALUE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--set=metrics.serviceMonitor.enabled=true,metrics.alerts.enabled=true,networkPolicy.enabled=true",
                "--values=e2e/src/test/resources/chart/every-value.yaml",
                "--set=operator.priorityClassName=,speaker.tolerations=null,balancer.resources.limits.memory=null",
                "--set=operator.resources=null,operator.replicas=null,image.pullPolicy=null,speaker.podLabels.gone=null"
            })
    void noFieldIsEmptyAndTheBalancersNodeIsLeftToTheOperator(String flag) {
        Chart chart = render(flag);
        assertThat(chart.objects().stream().flatMap(ChartGitOpsTest::emptyFields))
                .isEmpty();
        assertThat(chart.pod("balancer").has("nodeName")).isFalse();
    }

    private static Stream<String> emptyFields(JsonNode node) {
        return Stream.concat(
                node.propertyStream()
                        .filter(field -> field.getValue().toString().matches("null|\"\"|\\{}|\\[]"))
                        .map(field -> field.getKey())
                        .filter(name -> !MEANT_EMPTY.contains(name)),
                node.valueStream().flatMap(ChartGitOpsTest::emptyFields));
    }
}
