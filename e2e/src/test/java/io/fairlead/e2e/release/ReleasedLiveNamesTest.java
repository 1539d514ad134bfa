package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.junit.jupiter.api.Assertions.assertAll;

import io.fairlead.e2e.LabTest;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Today's roles serve what was written against a release, and show every name that the release showed. */
class ReleasedLiveNamesTest extends LabTest {
    /** One scene serves for every release, since {@link ReleasedNamesTest} shows that the latest's includes the others'. */
    @Test
    void metricsConditionsAnnotationsAndExplainsKeysRemain() {
        try (Scene scene = new Scene(lab, Release.latest())) {
            scene.play();
            assertAll(
                    () -> assertKept("explain-keys", scene.explainKeys()),
                    () -> eventually().untilAsserted(() -> assertKept("conditions", scene.conditions())),
                    () -> assertKept("metrics", scene.metrics()),
                    () -> assertKept("marks", scene.marks()),
                    scene::assertAnnotationsAreRead);
        }
    }

    private static void assertKept(String list, List<String> today) {
        Release.all().forEach(release -> release.assertNamesKept(list, today));
    }
}
