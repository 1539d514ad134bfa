package io.fairlead.balancer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.text.Text;
import io.fairlead.proxy.Balancer;
import io.fairlead.proxy.BalancerMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The balancer process. It goes on with what it last heard for as long as the API server is away, even across a restart. */
public final class BalancerRole {
    private static final Logger LOG = LoggerFactory.getLogger(BalancerRole.class);
    private static final Duration API_PATIENCE = Duration.ofSeconds(3);
    /** For kube-proxy to learn that this pod is going. */
    private static final Duration NOTICE = Duration.ofSeconds(3);

    /** The node, the pod and its UID are empty in a run by hand, which then confirms nothing. */
    public record Settings(String namespace, String node, String pod, String podUid, Path stateFolder) {}

    private final String namespace;
    private final ShadowWatch shadows;
    private final Confirmation confirmation;
    private final JsonFile<ShadowSnapshot> stateFile;
    private final PodEvents events;
    private final Balancer balancer;
    private final Set<InetAddress> ownAddresses;
    private final RetriedTask changes = new RetriedTask("open a Service's port", Duration.ofMillis(10), this::follow);
    private final RetriedTask unsaved = new RetriedTask("save what is served", Duration.ofSeconds(1), this::save);
    private volatile ShadowSnapshot snapshot = ShadowSnapshot.EMPTY;
    private Set<String> served = Set.of();
    private boolean stopped;

    public BalancerRole(KubernetesClient client, Settings settings, PrometheusRegistry metrics) throws SocketException {
        namespace = settings.namespace;
        ownAddresses = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .collect(toSet());
        shadows = new ShadowWatch(client, changes::request);
        confirmation = new Confirmation(client, settings);
        stateFile = new JsonFile<>(settings.stateFolder.resolve("services.json"), ShadowSnapshot.class);
        events = new PodEvents(client, settings.node, origin -> snapshot.reference(origin));
        balancer = new Balancer(events);
        metrics.register(new BalancerMetrics(balancer));
    }

    /** Returns once it serves what the API server says, or what was saved if that does not answer soon. */
    public void start() throws IOException, InterruptedException {
        balancer.acceptRelays(new InetSocketAddress(ShadowSnapshot.RELAY_PORT));
        CompletableFuture<Void> read = shadows.start(namespace);
        Optional<ShadowSnapshot> saved = Optional.empty();
        try {
            read.get(API_PATIENCE.toMillis(), MILLISECONDS);
        } catch (TimeoutException | ExecutionException away) {
            saved = stateFile.read(last -> last);
        }
        if (saved.isPresent()) {
            LOG.info(
                    "The API server has not answered yet; starting from {} saved Services",
                    saved.get().shadows().size());
        } else {
            read.join();
        }
        serve(saved.orElseGet(shadows::snapshot));
        var _ = read.thenRun(() -> {
            changes.request();
            changes.start();
            unsaved.start();
        });
        LOG.info("Balancing, with {} Services so far, on {}", snapshot.shadows().size(), Balancer.transport());
    }

    /** Goes on renewing its Events, and its confirmation while it hears the cluster. */
    public void keepRenewing(BooleanSupplier hears) {
        RetriedTask.every(Confirmation.RENEWAL, "renew the confirmation", () -> {
            if (hears.getAsBoolean()) {
                confirmation.renew();
            }
        });
        RetriedTask.every(EventRecorder.RENEWAL, "repeat the Events", () -> events.renew(balancer.report()));
    }

    /** Lets open connections finish, for as long as {@code patience} allows. */
    public void stop(Duration patience) throws InterruptedException {
        // The Lease is its successor's from now on.
        confirmation.close();
        if (!balancer.report().isEmpty()) {
            Thread.sleep(NOTICE);
        }
        synchronized (this) {
            stopped = true;
        }
        shadows.close();
        LOG.info("Stopped, with {} connections cut off", balancer.drain(patience));
        balancer.close();
        events.close();
    }

    private void follow() {
        ShadowSnapshot fresh = shadows.snapshot();
        List<Balancer.BindFailure> failures = serve(fresh);
        unsaved.request();
        confirmation.confirm(fresh.shadows().stream()
                .filter(shadow -> isServed(ShadowSnapshot.originOf(shadow)))
                .filter(shadow -> failures.stream()
                        .noneMatch(failure -> failure.service().equals(ShadowSnapshot.originOf(shadow)))));
        if (!failures.isEmpty()) {
            var first = failures.getFirst();
            throw new UncheckedIOException(new IOException("%s needs port %d: %s"
                    .formatted(first.service(), first.port().listen().getPort(), Text.cause(first.cause()))));
        }
    }

    private synchronized boolean isServed(String origin) {
        return served.contains(origin);
    }

    private synchronized List<Balancer.BindFailure> serve(ShadowSnapshot fresh) {
        if (stopped) {
            return List.of();
        }
        snapshot = fresh;
        List<BalancedService> services = new ArrayList<>();
        for (Service shadow : fresh.shadows()) {
            try {
                services.add(fresh.toService(shadow, ownAddresses));
            } catch (RuntimeException unreadable) {
                LOG.warn("Passing over {}: {}", shadow.getMetadata().getName(), Text.cause(unreadable));
            }
        }
        List<Balancer.BindFailure> failures = balancer.apply(services);
        Set<String> now = services.stream().map(BalancedService::name).collect(toSet());
        now.stream().filter(name -> !served.contains(name)).forEach(name -> LOG.info("{}: serving", name));
        served.stream().filter(name -> !now.contains(name)).forEach(name -> LOG.info("{}: no longer serving", name));
        served = now;
        return failures;
    }

    private void save() {
        stateFile.write(snapshot);
    }
}
