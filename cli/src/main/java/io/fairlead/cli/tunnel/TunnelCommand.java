package io.fairlead.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fairlead.api.Names;
import io.fairlead.cli.ClusterCommand;
import io.fairlead.cli.Screen;
import io.fairlead.cli.WayToPods;
import io.fairlead.cli.forward.ListenOptions;
import io.fairlead.cli.forward.LocalListener;
import io.fairlead.kube.client.Clusters;
import io.fairlead.kube.client.HostName;
import io.fairlead.model.annotations.ServiceClasses;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UsageError;
import io.fairlead.model.text.UserError;
import io.fairlead.provider.ServiceController;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tunnel",
        header = "Makes this machine the load balancer, until Ctrl-C.",
        description = {
            "Listens here on each LoadBalancer Service's own port, and publishes that address as its EXTERNAL-IP. It serves the class fairlead.io/tunnel, and Services without a class that nothing else serves; the rest of those get a local port and keep their status. Without -n it serves every namespace."
        },
        footer = {"%nExamples:", "  fairlead tunnel", "  fairlead tunnel --address 192.168.1.5 --via node-ports"})
public final class TunnelCommand extends ClusterCommand {
    private static final Duration REDRAW = Duration.ofMillis(500);

    @Option(
            names = "--via",
            paramLabel = "WAY",
            description = "node-ports or api-server (default: NodePorts where they answer).")
    private @Nullable WayToPods via;

    @Mixin
    private ListenOptions listen = new ListenOptions();

    @Override
    protected int run() throws InterruptedException {
        // The table says what the controller's log would.
        System.setProperty("org.slf4j.simpleLogger.log." + ServiceController.class.getPackageName(), "warn");
        LocalListener listening = listen.read();
        if (listening.address().toInetAddress().isAnyLocalAddress()) {
            throw new UsageError("--address becomes the EXTERNAL-IP, so it must be one address of this machine.");
        }
        listening.requireOwnAddress();
        var settings = new TunnelProvider.Settings(listening, cluster.typedNamespace(), via, HostName.read());
        Screen screen = Screen.of(out());
        try (FileChannel _ = lock(cluster.config().getMasterUrl())) {
            serve(Clusters.connect(cluster.config()), settings, screen);
            return 0;
        } catch (IOException failure) {
            throw new UserError(
                    "Cannot keep the tunnel's lock file. Set XDG_CACHE_HOME to a folder that you may write. "
                            + Text.cause(failure));
        }
    }

    /**
     * Keeps a machine to one tunnel for each cluster, because two would take each other's writing for their own. The
     * lock is held until the file is closed, and the system frees it after a crash too.
     */
    private static FileChannel lock(String cluster) throws IOException {
        String cache = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
        Path folder = (cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache))
                .resolve("fairlead");
        Path file = Files.createDirectories(folder)
                .resolve("tunnel-" + UUID.nameUUIDFromBytes(cluster.getBytes(UTF_8)) + ".lock");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new UserError(
                    "A tunnel to " + cluster + " already runs on this machine. Use that one, or stop it first.");
        }
        return channel;
    }

    private static void serve(KubernetesClient client, TunnelProvider.Settings settings, Screen screen)
            throws InterruptedException {
        // A watch would wait for ever on a missing permission.
        var one = new ListOptionsBuilder().withLimit(1L).build();
        client.nodes().list(one);
        client.resources(EndpointSlice.class).inAnyNamespace().list(one);
        TunnelStatuses statuses = new TunnelStatuses(client, settings.host());
        int leftovers = statuses.withdraw();
        if (leftovers > 0) {
            screen.line("Cleared what an earlier tunnel left on " + services(leftovers) + ".");
        }
        TunnelProvider provider = new TunnelProvider(settings);
        CompletableFuture<ServiceController> controller = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(controller, statuses, screen)));
        try {
            controller.complete(new ServiceController(
                    client,
                    Names.DEFAULT_NAMESPACE,
                    List.of(provider),
                    ServiceClasses.only(Names.TUNNEL_CLASS),
                    new PrometheusRegistry()));
        } finally {
            controller.cancel(false);
        }
        LiveTable table = new LiveTable(screen);
        while (true) {
            Thread.sleep(REDRAW);
            table.show(provider.rows());
        }
    }

    private static void stop(CompletableFuture<ServiceController> controller, TunnelStatuses statuses, Screen screen) {
        try {
            controller
                    .thenAccept(ServiceController::close)
                    .orTimeout(5, SECONDS)
                    .exceptionally(_ -> null)
                    .join();
            int cleared = statuses.withdraw();
            screen.line(cleared == 0 ? "Stopped." : "Stopped, and cleared the status of " + services(cleared) + ".");
        } catch (KubernetesClientException failure) {
            screen.line("Stopped. The next start will clear the Services' status, which failed now: "
                    + Text.cause(failure));
        }
    }

    private static String services(int count) {
        return count + (count == 1 ? " Service" : " Services");
    }
}
