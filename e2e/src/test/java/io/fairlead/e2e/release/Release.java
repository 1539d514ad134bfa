package io.fairlead.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fairlead.e2e.lab.Io;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A release that today's code must stay compatible with. In its folder, written has what a user could have written
 * against it, and stored and names have what {@link RecordRelease} took from it.
 */
record Release(String commit) {
    static final String ALL = "io.fairlead.e2e.release.Release#all";
    static final YAMLMapper YAML = new YAMLMapper();
    private static final Path FOLDERS = Path.of("e2e/src/test/resources/released");

    static List<Release> all() {
        return filesIn(FOLDERS).stream()
                .map(folder -> new Release(folder.getFileName().toString()))
                .toList();
    }

    static List<Path> filesIn(Path folder) {
        return Io.get(() -> {
            try (Stream<Path> files = Files.list(folder)) {
                return files.sorted().toList();
            }
        });
    }

    static JsonNode read(Path yaml) {
        return Io.get(() -> YAML.readTree(yaml.toFile()));
    }

    Path file(String name) {
        return FOLDERS.resolve(commit).resolve(name).toAbsolutePath();
    }

    List<String> lines(String name) {
        return Io.get(() -> Files.readAllLines(file(name))).stream()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    /** Its source tree, built. */
    Path tree() {
        String builds = System.getenv("FAIRLEAD_RELEASES");
        assertThat(builds).as("FAIRLEAD_RELEASES, which ./dev test sets").isNotNull();
        return Path.of(builds, commit);
    }

    List<Path> jars() {
        return Io.get(() -> {
            try (Stream<Path> files = Files.walk(tree())) {
                return files.filter(file -> file.toString().matches(".*/target/lib/[^/]*\\.jar"))
                        .toList();
            }
        });
    }

    void assertNamesKept(String list, Collection<String> today) {
        assertThat(lines("names/" + list + ".txt").stream().filter(name -> !today.contains(name)))
                .as("the %s of release %s that are gone", list, commit)
                .isEmpty();
        assertThat(lines("names/" + list + ".txt")).isNotEmpty();
    }

    @Override
    public String toString() {
        return commit;
    }
}
