package io.fairlead.e2e;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.demo.Playground;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Host;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Types each command of docs/tutorial.md in the shell that it describes, and expects each line that it shows. */
class TutorialTest extends LabTest {
    private static final Pattern STEP = Pattern.compile("^\\$ (.+)\\n((?:(?!\\$ |```).*\\n)*)", Pattern.MULTILINE);

    /** The tutorial tells its reader to repeat a command that shows an earlier state. One that changes something must work at once. */
    private static final Pattern ONLY_LOOKS =
            Pattern.compile("(curl|kubectl (get|events|describe)|fairlead (explain|status)) .*|fairlead status");

    /** Without what differs from run to run: pods' names, what Kubernetes draws by lot, ages and the width of columns. */
    private static List<String> shapeOf(String output) {
        return output.lines()
                .map(line -> line.replaceAll("web-[a-z0-9]+-[a-z0-9]+", "POD")
                        .replaceAll("\\b10\\.(96|244)\\.\\d+\\.\\d+", "INNER_ADDRESS")
                        .replaceAll("\\b3[0-2]\\d{3}\\b", "NODE_PORT")
                        .replaceAll("^\\d[\\dms]*[ms] | \\d[\\dms]*[ms]$", " AGE ")
                        .replaceAll("\\s+", " ")
                        .strip())
                .filter(line -> !line.isEmpty() && !line.equals("..."))
                .toList();
    }

    @Test
    void theTutorialGoesAsItSays() throws IOException {
        List<MatchResult> steps = STEP.matcher(Files.readString(Path.of("docs/tutorial.md")))
                .results()
                .toList();
        assertThat(steps).hasSizeGreaterThan(10);
        // A new operator has forgotten which addresses earlier tests used, and gives out the pool's first.
        lab.fairlead.operator().stop();
        lab.fairlead.start();
        try (Balancers balancers = new Balancers(lab);
                var _ = new Playground(lab, balancers)) {
            for (MatchResult step : steps) {
                String command = step.group(1);
                if (command.startsWith("cable") && command.endsWith("out")) {
                    // A reader takes longer to get here than the standbys take to find their holder.
                    cluster.awaitGuarded(cluster.addresses("web").getFirst(), 2);
                }
                Runnable type = () -> {
                    Host.Result result = lab.client.attempt(Playground.ENVIRONMENT, "bash", "-c", command);
                    assertThat(result.exitCode()).as(result.output()).isZero();
                    assertThat(shapeOf(result.output())).as(result.output()).containsAll(shapeOf(step.group(2)));
                };
                if (ONLY_LOOKS.matcher(command).matches()) {
                    eventually().alias(command).untilAsserted(type::run);
                } else {
                    type.run();
                }
            }
        }
    }
}
