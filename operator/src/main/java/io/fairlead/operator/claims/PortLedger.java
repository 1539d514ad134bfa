package io.fairlead.operator.claims;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.cluster.facts.NodeGrant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which Service has which port on the nodes' own addresses. The record is each Service's status, and this is its cache.
 * Should two operators give one port twice, both statuses show it, and the later Service then yields.
 */
public final class PortLedger {
    /** A Service that has a port, or is about to. */
    public record Holder(String service, NodeGrant grant) {}

    /**
     * @param decided what it has just been given, which counts until the next decision, whether or not it was written
     */
    private record Entry(
            String uid,
            @Nullable NodeGrant stored,
            @Nullable NodeGrant decided,
            List<String> nodePorts) {
        Stream<NodeGrant> grants() {
            return Stream.concat(Stream.ofNullable(stored), Stream.ofNullable(decided));
        }

        Set<String> ports() {
            return grants().flatMap(grant -> grant.ports().keySet().stream()).collect(Collectors.toSet());
        }
    }

    private static final Entry NONE = new Entry("", null, null, List.of());

    private final Map<String, Entry> entries = new HashMap<>();
    private final Set<String> onNodes = new HashSet<>();
    private final Index<String, String> byPort = new Index<>();
    private final Index<String, String> byNodePort = new Index<>();

    /** Takes a Service as the watch shows it. */
    synchronized void observe(
            String service, String uid, @Nullable NodeGrant stored, List<String> nodePorts, LedgerChanges changes) {
        Entry before = entries.getOrDefault(service, NONE);
        put(service, new Entry(uid, stored, before.uid.equals(uid) ? before.decided : null, nodePorts), changes);
    }

    synchronized void forget(String service, LedgerChanges changes) {
        put(service, NONE, changes);
        entries.remove(service);
    }

    /** A decision that comes after its Service has gone is dropped. */
    synchronized void decided(String service, String uid, @Nullable NodeGrant grant, LedgerChanges changes) {
        Entry before = entries.getOrDefault(service, NONE);
        if (before.uid.equals(uid)) {
            put(service, new Entry(uid, before.stored, grant, before.nodePorts), changes);
        }
    }

    private void put(String service, Entry after, LedgerChanges changes) {
        Entry before = requireNonNullElse(entries.put(service, after), NONE);
        if (before.equals(after)) {
            return;
        }
        Set<String> had = before.ports();
        Set<String> has = after.ports();
        had.forEach(port -> byPort.set(port, service, false));
        has.forEach(port -> byPort.set(port, service, true));
        before.nodePorts.forEach(port -> byNodePort.set(port, service, false));
        after.nodePorts.forEach(port -> byNodePort.set(port, service, true));
        if (after.grants().findAny().isPresent()) {
            onNodes.add(service);
        } else {
            onNodes.remove(service);
        }
        boolean leftItsPool = before.grants()
                .anyMatch(old -> after.grants().noneMatch(each -> each.pool().equals(old.pool())));
        changes.freed |= !has.containsAll(had) || leftItsPool || !after.nodePorts.containsAll(before.nodePorts);
        changes.ports |= !has.equals(had) || !after.nodePorts.equals(before.nodePorts);
        changes.onNodes |= !Objects.equals(before.stored, after.stored)
                && has.stream().anyMatch(port -> byPort.get(port).size() > 1);
    }

    public synchronized List<Holder> holdersOf(String port) {
        return byPort.get(port).stream()
                .flatMap(service -> entries.getOrDefault(service, NONE)
                        .grants()
                        .filter(grant -> grant.ports().containsKey(port))
                        .map(grant -> new Holder(service, grant)))
                .toList();
    }

    /** The Services that have this NodePort. */
    public synchronized List<String> withNodePort(String port) {
        return List.copyOf(byNodePort.get(port));
    }

    public synchronized Set<String> ports() {
        return byPort.keys();
    }

    public synchronized Set<String> nodePorts() {
        return byNodePort.keys();
    }

    /** The Services that show the nodes' addresses, or keep their ports there. */
    public synchronized List<String> services() {
        return List.copyOf(onNodes);
    }

    public synchronized boolean isOnNodes(String service) {
        return onNodes.contains(service);
    }

    public synchronized boolean isInUse() {
        return !onNodes.isEmpty();
    }
}
