package io.fairlead.cli.report;

import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.OptionalService;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.report.ReportReader.Report;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.JsonApi;
import io.fairlead.model.text.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        header = "Writes one archive to attach to a bug report.",
        description =
                "It holds versions, the status, Fairlead's objects, the LoadBalancer Services, Events and recent logs. It reads no Secret, hides passwords and tokens, changes nothing and sends nothing. Names and addresses stay. With -n or a Service it leaves out the other Services.",
        footer = {"%nExamples:", "  fairlead report", "  fairlead report svc/web -n shop --file web.zip"},
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:It wrote the archive, which names whatever could not be read.",
            "1:It wrote none: no cluster, no such Service, or the file exists.",
            "2:The command line is wrong."
        })
public final class ReportCommand extends ClusterCommand {
    private static final Duration LONGEST = Duration.ofMinutes(2);

    @Mixin
    private OptionalService service = new OptionalService();

    @Option(
            names = "--file",
            paramLabel = "FILE",
            description = "The zip file to create (default: fairlead-report-DATE-TIME.zip, in this folder).")
    private @Nullable Path file;

    @Override
    protected int run() throws InterruptedException {
        ServiceName.Typed typed = service.typed();
        ServiceName only = typed == null ? null : cluster.resolve(typed);
        String namespace = only == null ? cluster.typedNamespace() : only.namespace();
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        String title =
                "fairlead-report-" + now.toString().replaceAll("[-:Z]", "").replace('T', '-');
        Path target = file == null ? Path.of(title + ".zip") : file;
        PrivateZip.checkFree(target);
        try (JsonApi api = new JsonApi(cluster.config());
                Attempts attempts = new Attempts(LONGEST)) {
            // Of all requests only these may end the command, since without a cluster there is nothing to report.
            String kubernetes = api.get("version").body().path("gitVersion").asText("unknown");
            if (only != null && api.get(only.path()).missing()) {
                throw only.notFound();
            }
            if (namespace == null && api.get("api/v1/services?limit=1").forbidden()) {
                namespace = cluster.namespace();
                attempts.note(
                        "Not allowed to read the Services of all namespaces, so only " + namespace + " was tried.");
            }
            Report report = new ReportReader(api, attempts, Clusters.credentials(cluster.config()))
                    .read(namespace, only == null ? null : only.name());
            String scope = only != null ? only.toString() : namespace != null ? "those in " + namespace : "all";
            Map<String, String> files = new LinkedHashMap<>();
            files.put("README.txt", summary(now, kubernetes, scope, report.gaps()));
            files.putAll(report.files());
            PrivateZip.write(target, title, files);
            tell(target, report.gaps());
        }
        return 0;
    }

    private String summary(Instant now, String kubernetes, String scope, List<String> gaps) {
        return """
                A report of Fairlead, from %s

                Command:     %s, on %s %s with Java %s
                Kubernetes:  %s
                Services:    %s

                The roles' images are in objects/pods.json, and the nodes' versions in objects/nodes.json.
                <hidden> stands for a secret or another program's message. <hidden-N> stands for a value that is not known to
                be safe, and equal values have the same number.

                %s
                """.formatted(
                now,
                version(),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                Text.oneLine(kubernetes, 100),
                scope,
                gaps.isEmpty() ? "Everything could be read." : "What it lacks:\n- " + String.join("\n- ", gaps));
    }

    private void tell(Path target, List<String> gaps) {
        Screen screen = Screen.of(out());
        gaps.forEach(screen::line);
        screen.line("Wrote " + target);
        screen.paragraph(
                "",
                "Passwords and tokens are hidden, but it shows the names and addresses of your nodes, routers and Services. Look through it before you share it.");
    }
}
