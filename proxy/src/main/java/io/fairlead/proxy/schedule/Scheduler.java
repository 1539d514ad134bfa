package io.fairlead.proxy.schedule;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Policy;
import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Shares one Service's pods among tickets. Whatever can free a place returns the waiting tickets that it settled,
 * so nobody waits while a pod that could serve them has room, and a newcomer never passes a waiter.
 *
 * @param <T> whoever waits for an answer
 */
public final class Scheduler<T> {
    /** The answer to a ticket that had to wait. */
    public record Settled<T>(T owner, Verdict verdict) {}

    /** The outcome of marking a target. Only a change is worth telling anybody. */
    public record Marked<T>(boolean changed, List<Settled<T>> settled) {}

    private record Lanes(Rotation ipv4, Rotation ipv6) {}

    private record TargetKey(String port, String pod, InetSocketAddress address) {}

    private final int queueLength;
    private final Map<String, Pod> pods = new TreeMap<>();
    private final TreeSet<Ticket<T>> queue = new TreeSet<>(Comparator.comparingLong(ticket -> ticket.arrival));
    private Map<String, Lanes> lanes = Map.of();
    private Map<TargetKey, Target> targets = Map.of();
    private Policy policy;
    private long arrivals;

    public Scheduler(Policy policy, int queueLength) {
        this.policy = policy;
        this.queueLength = queueLength;
    }

    public synchronized List<Settled<T>> update(Policy newPolicy, List<BalancedPort> ports, long nowNanos) {
        Map<String, Lanes> newLanes = new HashMap<>();
        Map<TargetKey, Target> newTargets = new HashMap<>();
        for (BalancedPort port : ports) {
            Lanes both = requireNonNullElse(lanes.get(port.name()), new Lanes(new Rotation(), new Rotation()));
            both.ipv4().use(targetsOf(port, false, newTargets));
            both.ipv6().use(targetsOf(port, true, newTargets));
            newLanes.put(port.name(), both);
        }
        targets.forEach((key, target) -> target.inUse = newTargets.containsKey(key));
        policy = newPolicy;
        lanes = newLanes;
        targets = newTargets;
        // A pod that is listed again while its old work lasts must find that work still counted.
        Set<String> listed = listedPods();
        pods.values().removeIf(pod -> pod.active == 0 && !listed.contains(pod.name));
        return settle(Integer.MAX_VALUE, nowNanos);
    }

    private List<Target> targetsOf(BalancedPort port, boolean ipv6, Map<TargetKey, Target> into) {
        List<Target> found = new ArrayList<>();
        for (Backend backend : port.candidates(ipv6)) {
            Pod pod = pods.computeIfAbsent(backend.pod(), name -> new Pod(name, backend.node()));
            found.add(into.computeIfAbsent(
                    new TargetKey(port.name(), backend.pod(), backend.address()),
                    key -> requireNonNullElse(targets.get(key), new Target(port.name(), backend, pod))));
        }
        return found;
    }

    /** Asks for a pod. A ticket that asks again after {@link #giveBack} keeps its place in the order. */
    public synchronized Verdict request(Ticket<T> ticket, long nowNanos) {
        if (ticket.arrival == 0) {
            ticket.arrival = ++arrivals;
        }
        Verdict verdict = decide(ticket, nowNanos);
        if (verdict instanceof Verdict.Queued) {
            if (queue.size() >= queueLength && ticket.tried.isEmpty()) {
                return new Verdict.Rejected(Rejection.QUEUE_FULL);
            }
            queue.add(ticket);
        }
        return verdict;
    }

    /** Ends a ticket, whether it waits or holds a place. Doing so twice is harmless. */
    public synchronized List<Settled<T>> release(Ticket<T> ticket, long nowNanos) {
        queue.remove(ticket);
        Target held = ticket.held;
        if (held == null) {
            return List.of();
        }
        ticket.held = null;
        held.pod.active--;
        return settle(1, nowNanos);
    }

    /** Frees the place on a pod that could not be reached. The ticket is not offered that pod again. */
    public synchronized List<Settled<T>> giveBack(Ticket<T> ticket, long nowNanos) {
        if (ticket.held != null) {
            ticket.held.pod.failedConnects++;
            ticket.tried = Stream.concat(ticket.tried.stream(), Stream.of(ticket.held.pod))
                    .toList();
        }
        return release(ticket, nowNanos);
    }

    public synchronized Marked<T> mark(Target target, boolean reachable, long nowNanos) {
        if (target.reachable == reachable) {
            return new Marked<>(false, List.of());
        }
        target.reachable = reachable;
        return new Marked<>(target.inUse, settle(Integer.MAX_VALUE, nowNanos));
    }

    private Verdict decide(Ticket<T> ticket, long nowNanos) {
        Lanes both = lanes.get(ticket.port);
        if (both == null) {
            return new Verdict.Rejected(Rejection.NO_PODS);
        }
        Rotation rotation = ticket.client instanceof Inet6Address ? both.ipv6() : both.ipv4();
        Verdict verdict = rotation.choose(ticket, policy, nowNanos);
        if (verdict instanceof Verdict.Granted granted) {
            ticket.held = granted.target();
            ticket.held.pod.active++;
            ticket.held.pod.picked++;
        }
        return verdict;
    }

    private List<Settled<T>> settle(int freedPlaces, long nowNanos) {
        if (queue.isEmpty()) {
            return List.of();
        }
        List<Settled<T>> settled = new ArrayList<>();
        int left = freedPlaces;
        for (Iterator<Ticket<T>> waiting = queue.iterator(); left > 0 && waiting.hasNext(); ) {
            Ticket<T> ticket = waiting.next();
            Verdict verdict = decide(ticket, nowNanos);
            if (!(verdict instanceof Verdict.Queued)) {
                waiting.remove();

                settled.add(new Settled<>(ticket.owner, verdict));
                left -= verdict instanceof Verdict.Granted ? 1 : 0;
            }
        }
        return settled;
    }

    /** How many more the target's pod may be given now. */
    public synchronized int room(Target target) {
        return policy.options().limited() ? policy.options().maxConcurrency() - target.pod.active : Integer.MAX_VALUE;
    }

    public synchronized int queued() {
        return queue.size();
    }

    /** The pods that take new work or still have some, by name. */
    public synchronized List<PodReport> report() {
        Set<String> listed = listedPods();
        Set<String> skipped = targets.values().stream()
                .filter(target -> !target.reachable)
                .map(target -> target.pod.name)
                .collect(Collectors.toSet());
        return pods.values().stream()
                .filter(pod -> pod.active > 0 || listed.contains(pod.name))
                .map(pod -> new PodReport(
                        pod.name,
                        pod.node,
                        !skipped.contains(pod.name),
                        pod.active,
                        pod.picked - pod.failedConnects,
                        pod.failedConnects))
                .toList();
    }

    private Set<String> listedPods() {
        return targets.keySet().stream().map(TargetKey::pod).collect(Collectors.toSet());
    }
}
