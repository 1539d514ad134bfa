package io.fairlead.cli.forward;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.cli.Screen;
import io.fairlead.cli.ServiceName;
import io.fairlead.kube.client.Watches;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kube.readers.Services;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.model.text.UsageError;
import io.fairlead.model.text.UserError;
import io.fairlead.proxy.Balancer;
import io.fairlead.proxy.core.PodObserver;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps the engine in step with one Service and its pods. */
final class Forwarder implements AutoCloseable {
    /** A local port, and the number of the Service's port that it leads to. */
    private record Mapping(int local, int port) {}

    private final KubernetesClient client;
    private final ServiceName name;
    private final LocalListener listening;
    private final Screen screen;
    private final Watches watches;
    private final Balancer engine;
    private final Map<String, EndpointSlice> slices = new ConcurrentHashMap<>();
    private final RetriedTask changes = new RetriedTask("follow the Service", Duration.ofMillis(10), this::follow);

    private volatile @Nullable Service service;
    private List<Mapping> mappings = List.of();
    private String podsSaid = "";

    Forwarder(KubernetesClient client, ServiceName name, LocalListener listening, Screen screen) {
        this.client = client;
        this.name = name;
        this.listening = listening;
        this.screen = screen;
        watches = new Watches(client);
        engine = LocalListener.newEngine(client, PodObserver.NONE);
    }

    void start(List<PortRequest> requests) {
        var services = client.services().inNamespace(name.namespace());
        var itsSlices = client.resources(EndpointSlice.class)
                .inNamespace(name.namespace())
                .withLabel(SliceEntry.SERVICE_LABEL, name.name());
        Service first =
                Optional.ofNullable(services.withName(name.name()).get()).orElseThrow(name::notFound);
        service = first;
        mappings = resolve(first, requests);
        // A watch would wait for ever on a missing permission.
        itsSlices.list();
        watches.add(
                EndpointSlice.class,
                itsSlices,
                slice -> sliceChanged(slice, true),
                slice -> sliceChanged(slice, false));
        watches.add(Service.class, services.withField("metadata.name", name.name()), this::serviceChanged, _ -> {});
        watches.synced().join();
        BalancedService served = describe();
        for (Balancer.BindFailure failure : engine.apply(List.of(served))) {
            boolean ofThePort = LocalListener.Obstacle.of(failure) != LocalListener.Obstacle.OTHER;
            throw new UserError(
                    listening.describe(failure) + (ofThePort ? " Choose another local port, as in LOCAL:PORT." : ""));
        }
        Map<String, InetSocketAddress> bound = engine.report().getFirst().listening();
        for (int i = 0; i < served.ports().size(); i++) {
            BalancedPort port = served.ports().get(i);
            int local = requireNonNull(bound.get(port.name())).getPort();
            String unit = port.protocol() == Protocol.HTTP ? "request" : "connection (--http balances each request)";
            screen.line("Forwarding %s -> %s:%s, balancing each %s"
                    .formatted(listening.address().withPort(local), name, mappings.get(i).port, unit));
        }
        changes.request();
        changes.start();
    }

    private void serviceChanged(Service changed) {
        service = changed;
        changes.request();
    }

    private void sliceChanged(EndpointSlice slice, boolean present) {
        slices.compute(slice.getMetadata().getName(), (_, _) -> present ? slice : null);
        changes.request();
    }

    private List<Mapping> resolve(Service found, List<PortRequest> requests) {
        List<ServicePort> tcp = tcpPorts(found);
        if ("ExternalName".equals(found.getSpec().getType()) || tcp.isEmpty()) {
            throw new UserError(
                    "%s has no TCP port that leads to pods, and the API server forwards nothing else.".formatted(name));
        }
        if (requests.isEmpty()) {
            return tcp.stream()
                    .map(port -> new Mapping(port.getPort(), port.getPort()))
                    .toList();
        }
        Set<Mapping> resolved = new LinkedHashSet<>();
        for (PortRequest request : requests) {
            int number = find(request, tcp).getPort();
            resolved.add(new Mapping(requireNonNullElse(request.local(), number), number));
        }
        Set<Integer> locals = new HashSet<>();
        for (Mapping mapping : resolved) {
            if (mapping.local != 0 && !locals.add(mapping.local)) {
                throw new UsageError("The local port " + mapping.local + " is given twice.");
            }
        }
        return List.copyOf(resolved);
    }

    private ServicePort find(PortRequest request, List<ServicePort> tcp) {
        String offered = tcp.stream()
                .map(port -> port.getPort() + (port.getName() == null ? "" : " (" + port.getName() + ")"))
                .collect(joining(", "));
        return tcp.stream()
                .filter(port -> request.matches(port.getName(), port.getPort()))
                .findFirst()
                .orElseThrow(() ->
                        new UserError("%s has no TCP port %s. It has %s.".formatted(name, request.port(), offered)));
    }

    private static List<ServicePort> tcpPorts(Service service) {
        return service.getSpec().getPorts().stream()
                .filter(port -> Services.protocol(port).equals("TCP"))
                .toList();
    }

    /** A port that the Service loses stays open with no pods, since it may come back. */
    private BalancedService describe() {
        Service current = requireNonNull(service);
        List<BalancedPort> ports = mappings.stream()
                .map(mapping -> tcpPorts(current).stream()
                        .filter(port -> port.getPort() == mapping.port)
                        .findFirst()
                        .flatMap(port ->
                                listening.port(port, mapping.local, PortForwardDialer.backends(slices.values(), port)))
                        .or(() -> listening.port(
                                new ServicePortBuilder().withPort(mapping.port).build(), mapping.local, List.of()))
                        .orElseThrow())
                .toList();
        return new BalancedService(name.toString(), listening.policy(current), ports);
    }

    private void follow() {
        BalancedService served = describe();
        engine.apply(List.of(served));
        List<String> pods = served.ports().stream()
                .flatMap(port -> port.candidates(false).stream())
                .map(Backend::pod)
                .distinct()
                .toList();
        String said = pods.isEmpty()
                ? "No pod is ready; waiting for one. \"fairlead explain %s -n %s\" says why."
                        .formatted(name.name(), name.namespace())
                : "Pods: " + String.join(", ", pods);
        if (!said.equals(podsSaid)) {
            podsSaid = said;
            screen.line(said);
        }
    }

    @Override
    public void close() {
        changes.close();
        watches.close();
        engine.close();
    }
}
