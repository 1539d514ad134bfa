package io.fairlead.dist;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.Contact;
import io.fairlead.kube.health.HealthServer;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.fairlead.speaker.SpeakerRole;
import io.fairlead.speaker.l2.Timing;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "speaker",
        description = "Announces this node's addresses by ARP, NDP and BGP, and takes over those of a node that fails.")
public final class SpeakerCommand implements Callable<Integer> {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) *(ms|s)");

    @Mixin
    private RoleOptions role = new RoleOptions();

    @Option(
            names = "--node-name",
            required = true,
            paramLabel = "NAME",
            description = "This node's name in the cluster.")
    private String node = "";

    @Option(
            names = "--failover-time",
            paramLabel = "DURATION",
            description =
                    "The longest time from a node's last sign of life to the takeover, 50ms to 5s. A quiet wired LAN can use 120ms (default: 1.5s).")
    private String failoverTime = Timing.DEFAULT.failoverMs() + "ms";

    @Option(
            names = "--burst-rate",
            paramLabel = "FRAMES",
            description =
                    "ARP and NDP frames a second when many addresses move at once. Switches that inspect ARP need about 8 (default: 2000).")
    private int burstRate = Timing.DEFAULT.burstRate();

    @Option(
            names = "--state-dir",
            paramLabel = "DIR",
            description =
                    "Where the last claims are kept for a restart without the API server (default: ~/.local/state/fairlead/NODE).")
    private @Nullable Path stateFolder;

    @Option(
            names = "--service-proxy-health-port",
            paramLabel = "PORT",
            description =
                    "Where kube-proxy, or its replacement, serves /healthz on 127.0.0.1; 0 does not ask (default: 10256).")
    private int proxyHealthPort = 10256;

    @Option(
            names = "--answer-ping",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "true|false",
            description = "Whether the addresses that this node announces answer ping (default: true).")
    private boolean answersPing = true;

    @Override
    public Integer call() throws InterruptedException {
        String name = RoleOptions.nodeName(node);
        if (proxyHealthPort < 0 || proxyHealthPort > 65535) {
            throw new UserError("--service-proxy-health-port must be from 0 to 65535, not " + proxyHealthPort + ".");
        }
        Path folder = RoleOptions.stateFolder(stateFolder, name);
        var settings = new SpeakerRole.Settings(
                name,
                role.namespace,
                System.getenv("POD_NAME"),
                timing(failoverTime, burstRate),
                folder,
                proxyHealthPort,
                answersPing);
        PrometheusRegistry registry = new PrometheusRegistry();
        KubernetesClient client = Clusters.connect();
        SpeakerRole speaker = new SpeakerRole(client, settings, registry);
        HeapTrimmer.startForG1();
        try (HealthServer endpoints = role.serve("speaker", 7481, registry);
                Contact contact = new Contact(client)) {
            speaker.start();
            Runtime.getRuntime().addShutdownHook(new Thread(speaker::stop));
            endpoints.beReadyWhile(() -> contact.hears() && speaker.isPublished());
            speaker.run();
            return 0;
        } catch (IOException cannotCapture) {
            throw new UserError(String.valueOf(cannotCapture.getMessage()));
        }
    }

    static Timing timing(String failoverTime, int burstRate) {
        Matcher typed = DURATION.matcher(failoverTime.strip().toLowerCase(Locale.ROOT));
        long ms = typed.matches()
                ? Math.round(
                        Double.parseDouble(typed.group(1)) * (typed.group(2).equals("s") ? 1000 : 1))
                : -1;
        if (ms < 50 || ms > 5_000) {
            throw new UserError(
                    "--failover-time must be from 50ms to 5s, with its unit, not " + Text.quote(failoverTime) + ".");
        }
        if (burstRate < 1 || burstRate > 100_000) {
            throw new UserError("--burst-rate must be from 1 to 100000, not " + burstRate + ".");
        }
        return new Timing(ms, burstRate);
    }
}
