package io.fairlead.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Reason;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The names that show without a cluster. {@link ReleasedLiveNamesTest} has the rest. */
@ParameterizedClass
@MethodSource(Release.ALL)
class ReleasedNamesTest {
    private final Surface today = new Surface(Path.of("").toAbsolutePath());

    @Parameter
    Release release;

    @Test
    void commandsAndFlagsRemain() {
        release.assertNamesKept("commands", today.commands());
    }

    @Test
    void everyChartValueStillHasAnEffect() {
        release.assertNamesKept("chart-values", today.chartValues(release.lines("written/values.txt")));
    }

    @Test
    void theLatestReleasesSceneIncludesThisOnes() {
        Stream.of("served.yaml", "rest.yaml", "routed-and-leased.yaml", "annotations.txt")
                .map(name -> "written/" + name)
                .filter(release::has)
                .forEach(name ->
                        assertThat(Release.latest().lines(name)).as(name).containsSubsequence(release.lines(name)));
    }

    @Test
    void crdFieldsRemain() {
        release.assertNamesKept("crd-fields", today.crdFields());
    }

    @Test
    void reasonsRemain() {
        release.assertNamesKept("reasons", Surface.reasons(Reason.class));
    }
}
