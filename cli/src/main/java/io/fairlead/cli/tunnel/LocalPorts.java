package io.fairlead.cli.tunnel;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.cli.forward.LocalListener;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.BalancedService;
import io.fairlead.proxy.Balancer;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.core.Transport;
import io.fairlead.proxy.schedule.PodReport;
import io.fairlead.proxy.schedule.ServiceReport;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** This machine's ports. A Service has all of its own or none, and the first to ask keeps them. */
final class LocalPorts implements AutoCloseable {
    private final Balancer engine;
    private final LocalListener listening;
    private final Map<String, BalancedService> served = new TreeMap<>();
    private final Map<String, String> lastSkips = new ConcurrentHashMap<>();

    LocalPorts(KubernetesClient client, LocalListener listening) {
        this.listening = listening;
        engine = LocalListener.newEngine(client, new PodObserver() {
            @Override
            public void unreachable(String service, Backend backend, Throwable cause) {
                lastSkips.put(service, "Skipping %s: %s".formatted(backend.pod(), Transport.describe(cause)));
            }
        });
    }

    /** Returns why it cannot be served, if it cannot. */
    synchronized Optional<Finding> open(BalancedService service) {
        if (service.equals(served.get(service.name()))) {
            return Optional.empty();
        }
        Optional<Finding> refusal = clashWithAnother(service).or(() -> {
            served.put(service.name(), service);
            return engine.apply(served.values()).stream()
                    .filter(failure -> failure.service().equals(service.name()))
                    .findFirst()
                    .map(this::refusal);
        });
        refusal.ifPresent(_ -> close(service.name()));
        return refusal;
    }

    private Optional<Finding> clashWithAnother(BalancedService service) {
        List<String> wanted = service.ports().stream().map(BalancedPort::name).toList();
        for (BalancedService other : served.values()) {
            for (BalancedPort taken : other.ports()) {
                if (!other.name().equals(service.name()) && wanted.contains(taken.name())) {
                    String where = listening.address().withPort(taken.listen().getPort());
                    return Optional.of(Finding.of(
                            Names.ADDRESS_ASSIGNED,
                            Reason.PortConflict,
                            "The Service %s already has %s. Give one of the two another port, or reach this one with \"fairlead forward\"."
                                    .formatted(other.name(), where)));
                }
            }
        }
        return Optional.empty();
    }

    private Finding refusal(Balancer.BindFailure failure) {
        String cause = listening.describe(failure);
        return switch (LocalListener.Obstacle.of(failure)) {
            case PRIVILEGES ->
                Finding.of(
                        Names.ADDRESS_ASSIGNED,
                        Reason.PrivilegedPort,
                        cause
                                + " Give the Service a higher port, use \"fairlead forward\" with one, or stop the tunnel and start it as root.");
            case ANOTHER_PROGRAM ->
                Finding.of(
                        Names.ADDRESS_ASSIGNED,
                        Reason.PortConflict,
                        cause + " Stop that program, or give the Service another port.");
            case OTHER ->
                Finding.of(Names.ADDRESS_ASSIGNED, Reason.ProviderFailed, cause + " The tunnel keeps trying.");
        };
    }

    synchronized void close(String service) {
        lastSkips.remove(service);
        if (served.remove(service) != null) {
            engine.apply(served.values());
        }
    }

    /** Empty while every backend is in use. */
    String whySkipped(String service) {
        return report(service)
                .filter(report -> !report.pods().stream().allMatch(PodReport::reachable))
                .map(_ -> lastSkips.get(service))
                .orElse("");
    }

    Optional<ServiceReport> report(String service) {
        return engine.report(service);
    }

    @Override
    public void close() {
        engine.close();
    }
}
