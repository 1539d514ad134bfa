package io.fairlead.balancer;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.client.EventRecorder;
import io.fairlead.model.balancing.Backend;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.ServiceReport;
import io.netty.channel.ConnectTimeoutException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Tells, on the Service, which of its pods this balancer cannot reach. */
final class PodEvents implements PodObserver, AutoCloseable {
    private record Fault(String service, Backend backend) {}

    private final EventRecorder events;
    private final Function<String, Optional<Service>> services;
    private final String from;
    private final Map<Fault, String> standing = new ConcurrentHashMap<>();

    PodEvents(KubernetesClient client, String node, Function<String, Optional<Service>> services) {
        this.services = services;
        events = new EventRecorder(client, "fairlead-balancer");
        from = node.isEmpty() ? "The balancer" : "The balancer on node " + node;
    }

    @Override
    public void unreachable(String service, Backend backend, Throwable cause) {
        String cure = cause instanceof ConnectTimeoutException
                        || cause instanceof SocketTimeoutException
                        || cause instanceof NoRouteToHostException
                ? "Check the pod network between the nodes, and any NetworkPolicy."
                : "Check that the pod serves on that port, in the Service's appProtocol.";
        String message = "%s cannot reach pod %s, and skips it: %s. %s"
                .formatted(from, backend.describe(), Transport.describe(cause), cure);
        standing.put(new Fault(service, backend), message);
        warn(service, message);
    }

    @Override
    public void reachable(String service, Backend backend) {
        standing.remove(new Fault(service, backend));
        services.apply(service)
                .ifPresent(about -> events.record(
                        about, false, "PodReachable", "%s uses pod %s again.".formatted(from, backend.describe())));
    }

    /** Repeats the faults that still stand, since Events expire, and forgets those of pods that are gone. */
    void renew(List<ServiceReport> reports) {
        standing.keySet()
                .removeIf(fault -> reports.stream()
                        .filter(report -> report.name().equals(fault.service))
                        .flatMap(report -> report.pods().stream())
                        .noneMatch(pod -> pod.pod().equals(fault.backend.pod()) && !pod.reachable()));
        standing.forEach((fault, message) -> warn(fault.service, message));
    }

    private void warn(String service, String message) {
        services.apply(service).ifPresent(about -> events.record(about, true, "PodUnreachable", message));
    }

    @Override
    public void close() {
        events.close();
    }
}
