package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fairlead.e2e.lab.Helm;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import java.nio.file.Path;
import java.util.List;

/** The objects that helm template prints. It needs no lab. */
record Chart(List<JsonNode> objects) {
    static final Path FOLDER = Path.of("charts/fairlead");
    static final Path VALUES = Path.of("e2e/src/test/resources/chart");
    static final String EVERY_VALUE = "--values=" + VALUES.resolve("every-value.yaml");
    private static final YAMLMapper YAML = new YAMLMapper();

    static Host.Result attempt(Path folder, String... flags) {
        String[] command = Helm.template(folder.toString(), flags);
        return Io.get(() -> {
            Process helm = new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(helm.getInputStream().readAllBytes(), UTF_8);
            return new Host.Result(helm.waitFor(), output);
        });
    }

    static Chart render(String... flags) {
        return render(FOLDER, flags);
    }

    static Chart render(Path folder, String... flags) {
        Host.Result result = attempt(folder, flags);
        assertThat(result.exitCode()).as(result.output()).isZero();
        return new Chart(Io.get(() -> YAML.readerFor(JsonNode.class)
                .<JsonNode>readValues(result.output())
                .readAll()));
    }

    static JsonNode yaml(String text) {
        return Io.get(() -> YAML.readTree(text));
    }

    List<JsonNode> ofKind(String kinds) {
        return objects.stream()
                .filter(each -> each.path("kind").asText().matches(kinds))
                .toList();
    }

    JsonNode object(String kinds, String name) {
        return ofKind(kinds).stream()
                .filter(each -> each.at("/metadata/name").asText().equals(name))
                .findFirst()
                .orElseThrow();
    }

    JsonNode workload(String role) {
        return object("Deployment|DaemonSet|Job", "fairlead-" + role);
    }

    JsonNode pod(String role) {
        return workload(role).at("/spec/template/spec");
    }

    JsonNode container(String role) {
        return pod(role).at("/containers/0");
    }
}
