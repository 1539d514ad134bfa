package io.fairlead.cli.status;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.OutputOption;
import io.fairlead.cli.Screen;
import io.fairlead.cli.diagnosis.Overview;
import io.fairlead.cli.explain.EvidenceReader;
import io.fairlead.cli.explain.WarmUp;
import io.fairlead.kube.client.JsonApi;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        header = "Shows the pools, the nodes and every fault on one screen.",
        description =
                "It also looks for what commonly breaks a cluster, such as a second load balancer. It makes no connections to Services; \"fairlead explain NAME\" does. With -n it leaves out the Services of other namespaces.",
        footer = {"%nExamples:", "  fairlead status", "  fairlead status --watch", "  fairlead status -o json"},
        exitCodeOnExecutionException = 3,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:It found no fault. There may be warnings.",
            "1:It found a fault.",
            "2:The command line is wrong.",
            "3:It could not look: no cluster, or no permission."
        })
public final class StatusCommand extends ClusterCommand {
    private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(2);

    @Mixin
    private OutputOption output = new OutputOption();

    @Option(
            names = {"-w", "--watch"},
            description = "Keep looking, and print the status again whenever it changes.")
    private boolean watch;

    @Override
    protected int run() throws JsonProcessingException, InterruptedException {
        WarmUp.start(true);
        Screen screen = Screen.of(out());
        try (JsonApi api = new JsonApi(cluster.config())) {
            Overview overview = look(api);
            output.show(out(), overview, () -> new OverviewPrinter(screen).print(overview));
            if (watch) {
                follow(api, screen, overview);
            }
            return overview.healthy() ? 0 : 1;
        }
    }

    private Overview look(JsonApi api) {
        return Overview.of(new EvidenceReader(api).all(cluster.typedNamespace()));
    }

    /** Until it is interrupted. While the cluster is out of reach, the last status is said to be old. */
    private void follow(JsonApi api, Screen screen, Overview first)
            throws JsonProcessingException, InterruptedException {
        Overview shown = first;
        Duration lastLook = Duration.ZERO;
        while (true) {
            // A large cluster is asked less often.
            Thread.sleep(Collections.max(List.of(SHORTEST_PAUSE, lastLook.multipliedBy(3))));
            try {
                Instant began = Instant.now();
                Overview fresh = look(api);
                lastLook = Duration.between(began, Instant.now());
                if (!fresh.equals(shown)) {
                    output.show(out(), fresh, () -> {
                        screen.startOver();
                        new OverviewPrinter(screen).print(fresh);
                    });
                }
                shown = fresh;
            } catch (KubernetesClientException failure) {
                if (shown != null) {
                    err().println("fairlead: The status above may be out of date. "
                            + cluster.explain(failure).getMessage());
                    err().flush();
                }
                shown = null;
            }
        }
    }
}
