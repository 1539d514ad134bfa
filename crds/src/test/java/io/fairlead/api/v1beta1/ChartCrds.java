package io.fairlead.api.v1beta1;

import static java.util.stream.Collectors.joining;

import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the generator's CRDs into the chart's. ./dev generate runs it. */
public final class ChartCrds {
    private static final Pattern KIND = Pattern.compile("(?m)^    kind: \"(\\w+)\"$");
    private static final Pattern COLUMNS = Pattern.compile("(?<=additionalPrinterColumns:\n)(    [- ] .*\n)+");

    private ChartCrds() {}

    /** Takes the generator's folder and the chart's. */
    public static void main(String[] folders) throws IOException, ClassNotFoundException {
        for (var crd : from(Path.of(folders[0])).entrySet()) {
            Files.writeString(Path.of(folders[1], crd.getKey()), crd.getValue());
        }
    }

    static Map<String, String> from(Path generated) throws IOException, ClassNotFoundException {
        Map<String, String> crds = read(generated);
        for (var crd : crds.entrySet()) {
            // The API server drops a column's priority of 0, which would then be drift, and a conflict for Helm.
            crd.setValue(withColumnsAsDeclared(crd.getValue()).replaceAll("(?m)^ *priority: 0\\R", ""));
        }
        return crds;
    }

    /** The generator sorts columns by their paths. */
    private static String withColumnsAsDeclared(String yaml) throws ClassNotFoundException {
        MatchResult kind = KIND.matcher(yaml).results().findFirst().orElseThrow();
        AdditionalPrinterColumn[] declared = Class.forName(ChartCrds.class.getPackageName() + "." + kind.group(1))
                .getAnnotationsByType(AdditionalPrinterColumn.class);
        return COLUMNS.matcher(yaml).replaceAll(block -> {
            List<String> columns = List.of(block.group().split("(?m)^(?=    - )", -1));
            return Matcher.quoteReplacement(Stream.of(declared)
                    .map(column -> columns.stream()
                            .filter(text -> text.contains("name: \"" + column.name() + "\""))
                            .findFirst()
                            .orElseThrow())
                    .collect(joining()));
        });
    }

    static Map<String, String> read(Path folder) throws IOException {
        Map<String, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.list(folder)) {
            for (Path path : paths.toList()) {
                files.put(path.getFileName().toString(), Files.readString(path));
            }
        }
        return files;
    }
}
