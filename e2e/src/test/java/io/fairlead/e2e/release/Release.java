package io.fairlead.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fairlead.e2e.lab.Io;
import io.fairlead.kube.readers.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A release that today's code must stay compatible with. In its folder, written has what a user could have written
 * against it, and stored and names have what {@link RecordRelease} took from it.
 */
record Release(String commit) {
    static final String ALL = "io.fairlead.e2e.release.Release#all";
    static final YAMLMapper YAML = new YAMLMapper();
    private static final Path FOLDERS = Path.of("e2e/src/test/resources/released");
    private static final List<String> OLDEST_FIRST = List.of("af3645a", "662818c");

    static List<Release> all() {
        assertThat(filesIn(FOLDERS))
                .map(folder -> folder.getFileName().toString())
                .as("the folders of the releases")
                .hasSameElementsAs(OLDEST_FIRST);
        return OLDEST_FIRST.stream().map(Release::new).toList();
    }

    static Release latest() {
        return new Release(OLDEST_FIRST.getLast());
    }

    boolean isLatest() {
        return equals(latest());
    }

    boolean has(String name) {
        return Files.exists(file(name));
    }

    /** Those that its CRDs define. */
    List<String> kinds() {
        return lines("names/crd-fields.txt").stream()
                .flatMap(line -> Surface.matches("^\\w+/(\\w+): object$", line))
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

    /** Returns the entries of a speaker's state.jsonl, each under its kind and its name. */
    static Map<String, JsonNode> entriesIn(Path stateFile) {
        Map<String, JsonNode> entries = new HashMap<>();
        for (String line : Io.get(() -> Files.readAllLines(stateFile))) {
            Io.get(() -> Json.MAPPER.readTree(line))
                    .forEachEntry((kind, entry) -> entries.put(
                            Stream.of("address", "node", "name")
                                    .filter(entry::has)
                                    .map(field -> kind + " " + entry.get(field).asText())
                                    .findFirst()
                                    .orElse(kind),
                            entry));
        }
        return entries;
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
