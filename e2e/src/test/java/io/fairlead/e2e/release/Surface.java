package io.fairlead.e2e.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.e2e.lab.Helm;
import io.fairlead.e2e.lab.Io;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The public names of a built source tree that show without a cluster. {@link Scene} has the rest. */
record Surface(Path tree) {
    /** Each release asks today's tree mostly the same. */
    private static final Map<List<String>, String> OUTPUTS = new HashMap<>();

    private static String run(List<String> command) {
        return OUTPUTS.computeIfAbsent(command, Surface::runAfresh);
    }

    private static String runAfresh(List<String> command) {
        return Io.get(() -> {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            assertThat(process.waitFor()).as(output).isZero();
            return output;
        });
    }

    static Stream<String> matches(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1));
    }

    /** Each command, and each with each flag. One that takes a value ends in =. */
    List<String> commands() {
        String launcher = tree.resolve("bin/fairlead").toString();
        String overview = run(List.of(launcher, "-h"));
        List<String> names = new ArrayList<>(flags("fairlead", overview));
        matches("(?m)^  ([a-z][-a-z]*)  ", overview).forEach(command -> {
            names.add("fairlead " + command);
            names.addAll(flags("fairlead " + command, run(List.of(launcher, command, "-h"))));
        });
        return names;
    }

    /** Only from the table's first column, since a description may still mention a flag that is gone. */
    private static List<String> flags(String command, String help) {
        return matches("(?m)^(?:  |      )((?:-\\w, )?--?\\w[-\\w]*(?:\\[?=)?)", help)
                .flatMap(flags -> Stream.of(flags.split(", ", -1)))
                .map(flag -> command + " " + flag.replace("[=", "[=]"))
                .toList();
    }

    /** Of the settings in a values.txt, the names of those that change what the chart renders. */
    List<String> chartValues(List<String> settings) {
        List<String> together =
                settings.stream().filter(setting -> !setting.startsWith("+")).toList();
        String withAll = render(together.stream());
        return settings.stream()
                .filter(setting -> matches("(mark\\d{3})", setting).anyMatch(withAll::contains)
                        || !withAll.equals(render(toggled(together, setting))))
                .map(setting -> setting.substring(setting.startsWith("+") ? 1 : 0, setting.indexOf('=')))
                .toList();
    }

    /** A switch is turned over and not left out, since its default may have changed. */
    private static Stream<String> toggled(List<String> together, String setting) {
        if (!together.contains(setting)) {
            return Stream.concat(together.stream(), Stream.of(setting.substring(1)));
        }
        Stream<String> others = together.stream().filter(other -> !other.equals(setting));
        String[] parts = setting.split("=", 2);
        return parts[1].matches("true|false")
                ? Stream.concat(others, Stream.of(parts[0] + "=" + !Boolean.parseBoolean(parts[1])))
                : others;
    }

    private String render(Stream<String> settings) {
        return run(List.of(Helm.template(
                tree.resolve("charts/fairlead").toString(),
                settings.map(setting -> "--set-json=" + setting).toArray(String[]::new))));
    }

    /** Each kind's names, and its fields with their types, choices and defaults, and whether they may be left out. */
    List<String> crdFields() {
        List<String> names = new ArrayList<>();
        for (Path file : Release.filesIn(tree.resolve("charts/fairlead/crds"))) {
            JsonNode crd = Release.read(file).path("spec");
            for (JsonNode version : crd.path("versions")) {
                String kind = version.path("name").asText() + "/"
                        + crd.at("/names/kind").asText();
                names.add("%s is %s, in %s, served: %s"
                        .formatted(
                                kind,
                                crd.path("scope").asText(),
                                crd.path("group").asText(),
                                version.path("served")));
                crd.path("names")
                        .valueStream()
                        .flatMap(name -> name.isArray() ? name.valueStream() : Stream.of(name))
                        .forEach(name -> names.add(kind + " is called " + name.asText()));
                addFields(kind, version.at("/schema/openAPIV3Schema"), names);
            }
        }
        return names;
    }

    private static void addFields(String path, JsonNode schema, List<String> names) {
        names.add(path + ": " + schema.path("type").asText());
        schema.path("enum").forEach(choice -> names.add(path + " may be " + choice.asText()));
        if (schema.has("default")) {
            names.add(path + " defaults to " + schema.get("default").asText());
        }
        schema.path("properties").forEachEntry((name, field) -> {
            if (schema.path("required")
                    .valueStream()
                    .noneMatch(each -> each.asText().equals(name))) {
                names.add(path + "." + name + " is optional");
            }
            addFields(path + "." + name, field, names);
        });
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(inner -> addFields(path + "[]", schema.get(inner), names));
    }

    static List<String> reasons(Class<?> reason) {
        return Stream.of(reason.getEnumConstants())
                .map(each -> each + " "
                        + (Io.get(() -> (boolean) reason.getMethod("holds").invoke(each)) ? "True" : "False"))
                .toList();
    }
}
