package io.fairlead.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MetalLbFilesTest {
    private static String pool(String name, String address) {
        return """
                {"apiVersion": "metallb.io/v1beta1", "kind": "IPAddressPool", "metadata": {"name": "%s"}, "spec": {"addresses": ["%s"]}}
                """.formatted(name, address);
    }

    @Test
    void aDirectoryMeansItsManifestsAndOneBrokenFileHoldsUpNoOther(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("a.yaml"), pool("a", "10.0.0.1"));
        Files.writeString(folder.resolve("b.YML"), pool("b", "10.0.0.2"));
        Files.writeString(folder.resolve("c.json"), pool("c", "10.0.0.3"));
        Files.writeString(folder.resolve("a.yaml.bak"), pool("old", "10.0.0.4"));
        Files.writeString(Files.createDirectory(folder.resolve("staging")).resolve("d.yaml"), pool("d", "10.0.0.5"));
        Files.writeString(folder.resolve("README.md"), "# Pools: [");
        Files.writeString(folder.resolve("values.yaml"), "speaker: {logLevel: info}");
        Files.writeString(folder.resolve("kustomization.yaml"), "resources: [a.yaml]");

        Draft draft = MetalLbFiles.translate(List.of(folder.toString()));
        assertThat(draft.pools()).map(Resources::name).containsExactly("a", "b", "c");
        assertThat(draft.faults()).isEmpty();
        assertThat(String.join("\n", draft.notes())).contains("staging\" was not read", "kubectl kustomize");

        Files.writeString(folder.resolve("0-template.yaml"), "spec: [");
        draft = MetalLbFiles.translate(List.of(folder.toString()));
        assertThat(draft.pools()).hasSize(3);
        assertThat(draft.faults()).singleElement().asString().contains("0-template.yaml", "not valid YAML");
    }
}
