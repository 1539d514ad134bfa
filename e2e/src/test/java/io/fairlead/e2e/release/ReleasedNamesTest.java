package io.fairlead.e2e.release;

import io.fairlead.api.Reason;
import java.nio.file.Path;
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
    void crdFieldsRemain() {
        release.assertNamesKept("crd-fields", today.crdFields());
    }

    @Test
    void reasonsRemain() {
        release.assertNamesKept("reasons", Surface.reasons(Reason.class));
    }
}
