package io.fairlead.balancer;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.api.v1beta1.AddressClaim;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.queue.WorkQueue;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.kube.readers.Slices;
import io.fairlead.model.annotations.Shadow;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Relays;
import io.fairlead.model.text.Text;
import io.fairlead.proxy.Balancer;
import io.fairlead.proxy.BalancerMetrics;
import io.fairlead.proxy.schedule.Ranking;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The balancer process. It goes on with what it last heard for as long as the API server is away. */
public final class BalancerRole {
    private static final Logger LOG = LoggerFactory.getLogger(BalancerRole.class);
    private static final int RELAY_PORT = 7483;

    /** For kube-proxy to learn that this pod is going. */
    private static final Duration NOTICE = Duration.ofSeconds(3);

    private final KubernetesClient client;
    private final String namespace;
    private final Watches watches;
    private final PodEvents events;
    private final Balancer balancer;
    private final Set<InetAddress> ownAddresses;
    private final WorkQueue<String> changes =
            new WorkQueue<>("open a Service's port", Duration.ofMillis(10), _ -> apply());
    private final Map<String, Origin> originsByShadow = new ConcurrentHashMap<>();
    private final Map<String, EndpointSlice> balancerSlices = new ConcurrentHashMap<>();
    private final Map<String, List<String>> nodesByClaim = new ConcurrentHashMap<>();
    private Set<String> served = Set.of();
    private boolean stopped;

    /** {@code node} is only for messages, and may be empty. */
    public BalancerRole(KubernetesClient client, String namespace, String node, PrometheusRegistry metrics)
            throws SocketException {
        this.client = client;
        this.namespace = namespace;
        ownAddresses = NetworkInterface.networkInterfaces()
                .flatMap(NetworkInterface::inetAddresses)
                .collect(Collectors.toSet());
        watches = new Watches(client);
        events = new PodEvents(
                client,
                node,
                key -> originsByShadow.values().stream()
                        .filter(origin -> origin.key.equals(key))
                        .findFirst()
                        .map(Origin::reference));
        balancer = new Balancer(events);
        metrics.register(new BalancerMetrics(balancer));
    }

    /** Returns once every Service that is known now is being served. */
    public void start() throws IOException {
        balancer.acceptRelays(new InetSocketAddress(RELAY_PORT));
        watches.add(
                Service.class,
                client.services().inNamespace(namespace).withLabel(Shadow.CLASS),
                this::shadowChanged,
                this::shadowDeleted);
        watches.add(
                EndpointSlice.class,
                client.resources(EndpointSlice.class).inNamespace(namespace).withLabel(Shadow.CLASS),
                slice -> record(balancerSlices, slice, slice),
                slice -> record(balancerSlices, slice, null));
        watches.add(
                AddressClaim.class,
                claim -> record(nodesByClaim, claim, nodesOf(claim)),
                claim -> record(nodesByClaim, claim, null));
        watches.synced().join();
        originsByShadow.values().forEach(origin -> origin.watches.synced().join());
        try {
            apply();
        } catch (UncheckedIOException portTaken) {
            // The queue tries again, and says so.
            changed();
        }
        changes.start();
        LOG.info("Balancing, with {} Services so far, on {}", originsByShadow.size(), Balancer.transport());
    }

    /** Never returns. */
    public void run() throws InterruptedException {
        while (true) {
            Thread.sleep(EventRecorder.RENEWAL);
            events.renew(balancer.report());
        }
    }

    /** Lets open connections finish, for as long as {@code patience} allows. */
    public void stop(Duration patience) throws InterruptedException {
        if (!balancer.report().isEmpty()) {
            Thread.sleep(NOTICE);
        }
        synchronized (this) {
            stopped = true;
        }
        LOG.info("Stopped, with {} connections cut off", balancer.drain(patience));
        balancer.close();
        events.close();
    }

    private static List<String> nodesOf(AddressClaim claim) {
        return claim.getSpec().placement().announcers(claim.getStatus()).inOrder();
    }

    private <T> void record(Map<String, T> known, HasMetadata resource, @Nullable T value) {
        String name = resource.getMetadata().getName();
        if (!Objects.equals(value, value == null ? known.remove(name) : known.put(name, value))) {
            changed();
        }
    }

    private void shadowChanged(Service shadow) {
        Origin origin = originsByShadow.computeIfAbsent(
                shadow.getMetadata().getName(), _ -> new Origin(client, shadow, this::changed));
        origin.shadow = shadow;
        var _ = origin.watches.synced().thenRun(this::changed);
    }

    private void shadowDeleted(Service shadow) {
        Origin origin = originsByShadow.remove(shadow.getMetadata().getName());
        if (origin != null) {
            origin.close();
            changed();
        }
    }

    private void changed() {
        changes.add("all");
    }

    private synchronized void apply() {
        if (stopped) {
            return;
        }
        List<BalancedService> services = new ArrayList<>();
        originsByShadow.forEach((shadowName, origin) -> {
            try {
                if (origin.watches.synced().isDone()) {
                    services.add(origin.toService(() -> relays(shadowName, origin)));
                }
            } catch (RuntimeException unreadable) {
                LOG.warn("Passing over {}: {}", Text.quote(origin.key), Text.cause(unreadable));
            }
        });
        List<Balancer.BindFailure> failures = balancer.apply(services);
        Set<String> now = services.stream().map(BalancedService::name).collect(Collectors.toSet());
        now.stream().filter(name -> !served.contains(name)).forEach(name -> LOG.info("{}: serving", name));
        served.stream().filter(name -> !now.contains(name)).forEach(name -> LOG.info("{}: no longer serving", name));
        served = now;
        if (!failures.isEmpty()) {
            var first = failures.getFirst();
            throw new UncheckedIOException(new IOException("%s needs port %d: %s"
                    .formatted(first.service(), first.port().listen().getPort(), Text.cause(first.cause()))));
        }
    }

    private Relays relays(String shadowName, Origin origin) {
        List<EndpointSlice> slices = balancerSlices.values().stream()
                .filter(slice ->
                        shadowName.equals(slice.getMetadata().getLabels().get(SliceEntry.SERVICE_LABEL)))
                .toList();
        List<String> preferred = origin.addresses().stream()
                .limit(1)
                .flatMap(address -> nodesByClaim.getOrDefault(address.resourceName(), List.of()).stream())
                .toList();
        List<Backend> balancers = slices.stream()
                .flatMap(slice -> Slices.serving(slice, RELAY_PORT).stream())
                .toList();
        return new Relays(
                Ranking.ahead(balancers, preferred, ownAddresses),
                slices.stream().flatMap(Slices::addresses).collect(Collectors.toSet()));
    }
}
