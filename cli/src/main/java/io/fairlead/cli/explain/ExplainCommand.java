package io.fairlead.cli.explain;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.OptionalService;
import io.fairlead.cli.OutputOption;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.diagnosis.Diagnosis;
import io.fairlead.cli.diagnosis.InstallationReport;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.model.text.UsageError;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "explain",
        header = "Draws a Service's path, and finds the hop that is broken.",
        description = {
            "Shows each hop from the address to the pods, and has the speakers try the address from the LAN and every pod from every node. Without a Service, it checks the installation and every LoadBalancer Service."
        },
        footer = {
            "%nExamples:",
            "  fairlead explain",
            "  fairlead explain svc/web -n shop",
            "  fairlead explain web -o json"
        },
        exitCodeOnExecutionException = 3,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:It found no fault. There may be warnings.",
            "1:It found a fault.",
            "2:The command line is wrong.",
            "3:It could not look: no such Service, no cluster, or no permission."
        })
public final class ExplainCommand extends ClusterCommand {
    private static final int LONGEST_WAIT_SECONDS = 50;

    @Mixin
    private OptionalService service = new OptionalService();

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "List every namespace, as it does without -n.")
    private boolean allNamespaces;

    @Mixin
    private OutputOption output = new OutputOption();

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the speakers, up to 50; 0 does not ask them (default: 5).")
    private String wait = "5";

    @Override
    protected int run() throws JsonProcessingException {
        Duration patience = patience();
        ServiceName.Typed name = service.typed();
        if (allNamespaces && name != null) {
            throw new UsageError("-A lists every Service, so it takes no name. Give this one's namespace with -n.");
        }
        WarmUp.start(name == null);
        Screen screen = Screen.of(out());
        try (JsonApi api = new JsonApi(cluster.config())) {
            EvidenceReader reader = new EvidenceReader(api);
            if (name == null) {
                InstallationReport report =
                        InstallationReport.of(reader.all(allNamespaces ? null : cluster.typedNamespace()));
                output.show(out(), report, () -> new ReportPrinter(screen).print(report));
                return report.healthy() ? 0 : 1;
            }
            Diagnosis diagnosis = reader.one(cluster.resolve(name), patience);
            output.show(out(), diagnosis, () -> new ReportPrinter(screen).print(diagnosis));
            return diagnosis.healthy() ? 0 : 1;
        }
    }

    private Duration patience() {
        String seconds = wait.strip().replaceFirst(" *[sS]$", "");
        if (!seconds.matches("[0-9]{1,2}") || Integer.parseInt(seconds) > LONGEST_WAIT_SECONDS) {
            throw new UsageError("--wait takes 0 to " + LONGEST_WAIT_SECONDS + " seconds.");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds));
    }
}
