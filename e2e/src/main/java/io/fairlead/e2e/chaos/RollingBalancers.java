package io.fairlead.e2e.chaos;

import static java.util.Objects.requireNonNull;

import io.fairlead.api.Names;
import io.fairlead.e2e.lab.Balancers;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Lab;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Replaces balancers as their DaemonSet does, and knows which connections the end of a drain may break. */
final class RollingBalancers implements AutoCloseable {
    private static final String DRAIN_FLAG = "--drain-seconds=";

    private record Drain(Balancers.Instance balancer, long from, long until) {}

    private final Lab lab;
    private final Balancers balancers;
    private final Map<Host, Balancers.Instance> current = new HashMap<>();
    private final List<Drain> drains = new ArrayList<>();

    RollingBalancers(Lab lab) {
        this.lab = lab;
        balancers = new Balancers(lab);
    }

    void start(String service) {
        balancers.startOn(lab.nodes).forEach(each -> current.put(each.node(), each));
        balancers.awaitRoute(service);
    }

    /** The old one drains while other events go on. */
    void replace(Host node) {
        Duration drain = balancers.workload(node, "balancer").args().stream()
                .filter(arg -> arg.startsWith(DRAIN_FLAG))
                .map(arg -> Duration.ofSeconds(Long.parseLong(arg.substring(DRAIN_FLAG.length()))))
                .findFirst()
                .orElseThrow();
        Balancers.Instance old = requireNonNull(
                current.put(node, balancers.startOn(List.of(node)).getFirst()));
        lab.api
                .pods()
                .inNamespace(Names.DEFAULT_NAMESPACE)
                .withName(old.name())
                .withGracePeriod(drain.toSeconds() + 10)
                .delete();
        long now = System.nanoTime();
        drains.add(new Drain(old, now, now + drain.toNanos()));
        Thread.ofPlatform().daemon().start(old.process()::stop);
    }

    /** As the kubelet does. */
    void removeEndedPods() {
        drains.stream()
                .map(Drain::balancer)
                .filter(old -> !old.process().isAlive() && lab.pods.names().contains(old.name()))
                .forEach(old -> lab.pods.stop(old.name()));
    }

    /** Whether the connection was open from before a drain on this node until its end. */
    boolean outlastedDrain(Host node, Caller.Failure failure) {
        return drains.stream()
                .anyMatch(drain -> drain.balancer.node().equals(node)
                        && failure.openedAt() < drain.from
                        && failure.at() >= drain.until
                        && failure.at() < drain.until + Caller.PATIENCE.toNanos());
    }

    @Override
    public void close() {
        balancers.close();
    }
}
