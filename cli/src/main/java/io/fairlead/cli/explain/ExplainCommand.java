package io.fairlead.cli.explain;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.cli.ClusterOptions;
import io.fairlead.cli.Clusters;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.cli.UsageError;
import io.fairlead.cli.diagnosis.Diagnosis;
import io.fairlead.cli.diagnosis.SetupReport;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explain",
        header = "Draws a Service's path, and finds the hop that is broken.",
        description = {
            "Shows each hop from the address to the pods, and has the speakers try every pod from every node. Without a Service, it checks the installation and every LoadBalancer Service."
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
            "0:Healthy, perhaps with warnings.",
            "1:It found a fault.",
            "2:The command line is wrong.",
            "3:It could not look: no such Service, no cluster, or no permission."
        })
public final class ExplainCommand implements Callable<Integer> {
    private static final int LONGEST_WAIT_SECONDS = 50;

    enum Format {
        text,
        json
    }

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "NAME or svc/NAME, of any type.")
    private @Nullable String service;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "text or json (default: text).")
    private Format format = Format.text;

    @Option(
            names = "--wait",
            paramLabel = "SECONDS",
            description = "How long to wait for the speakers; 0 does not ask them (default: 5).")
    private int waitSeconds = 5;

    @Mixin
    private ClusterOptions cluster = new ClusterOptions();

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws JsonProcessingException {
        CommandLine command = requireNonNull(spec).commandLine();
        if (waitSeconds < 0 || waitSeconds > LONGEST_WAIT_SECONDS) {
            throw new UsageError("--wait takes 0 to " + LONGEST_WAIT_SECONDS + " seconds.");
        }
        String name = service == null ? null : ServiceName.parse(service);
        Thread.ofPlatform().daemon().start(ServiceReader::warmUp);
        Config config = cluster.config();
        Screen screen = Screen.of(command.getOut());
        try (JsonApi api = new JsonApi(config);
                ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            Investigation investigation = new Investigation(api, threads);
            if (name == null) {
                SetupReport report = investigation.all(cluster.typedNamespace());
                show(report, command.getOut(), () -> new ReportPrinter(screen).print(report));
                return report.healthy() ? 0 : 1;
            }
            Diagnosis diagnosis = investigation.one(
                    new ServiceName(cluster.namespace(config), name), Duration.ofSeconds(waitSeconds));
            show(diagnosis, command.getOut(), () -> new ReportPrinter(screen).print(diagnosis));
            return diagnosis.healthy() ? 0 : 1;
        } catch (KubernetesClientException failure) {
            throw Clusters.explain(config.getMasterUrl(), failure);
        } catch (CompletionException wrapped) {
            throw wrapped.getCause() instanceof KubernetesClientException failure
                    ? Clusters.explain(config.getMasterUrl(), failure)
                    : wrapped;
        }
    }

    private void show(Object report, PrintWriter out, Runnable asText) throws JsonProcessingException {
        if (format == Format.text) {
            asText.run();
            return;
        }
        out.println(Json.MAPPER
                .copy()
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
                .writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(report));
        out.flush();
    }
}
