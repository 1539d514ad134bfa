package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.fairlead.e2e.LabTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Today's roles serve what was written against a release, and show every name that the release showed. */
class ReleasedLiveNamesTest extends LabTest {
    @ParameterizedTest
    @MethodSource(Release.ALL)
    void metricsConditionsAnnotationsAndExplainsKeysRemain(Release release) {
        try (Scene scene = new Scene(lab, release)) {
            scene.play();
            assertAll(
                    () -> release.assertNamesKept("explain-keys", scene.explainKeys()),
                    () -> eventually().untilAsserted(() -> release.assertNamesKept("conditions", scene.conditions())),
                    () -> release.assertNamesKept("metrics", scene.metrics()),
                    () -> release.assertNamesKept("marks", scene.marks()),
                    scene::assertAnnotationsAreRead);
        }
    }
}
