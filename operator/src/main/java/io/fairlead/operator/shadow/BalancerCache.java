package io.fairlead.operator.shadow;

import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fairlead.api.Names;
import io.fairlead.kube.readers.ServiceSpecs;
import io.fairlead.model.time.Timers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each node's balancer has confirmed in its Lease. */
public final class BalancerCache {
    private record Report(Set<String> serving, long renewedAtMs) {}

    private final Map<String, Report> byNode = new HashMap<>();
    private Map<String, Set<String>> current = Map.of();

    private static String nodeOf(Lease lease) {
        return lease.getMetadata().getName().substring(Names.BALANCER_LEASE_PREFIX.length());
    }

    public synchronized void changed(Lease lease, long nowMs) {
        String serving = lease.getMetadata().getAnnotations().getOrDefault(Names.SERVING, "");
        byNode.put(nodeOf(lease), new Report(Set.copyOf(List.of(serving.split(" ", -1))), nowMs));
    }

    public synchronized void deleted(Lease lease) {
        byNode.remove(nodeOf(lease));
    }

    /** Returns whether anything has changed. A balancer that has stopped renewing is deaf, and confirms nothing. */
    public synchronized boolean refresh(long nowMs) {
        Map<String, Set<String>> before = current;
        current = byNode.entrySet().stream()
                .collect(toMap(
                        Map.Entry::getKey,
                        each -> nowMs - each.getValue().renewedAtMs < Timers.IN_USE.outOfTouchMs()
                                ? each.getValue().serving
                                : Set.of()));
        return !current.equals(before);
    }

    /** By node, whether its balancer serves the shadow as that is now. */
    public synchronized Map<String, Boolean> confirmations(Service shadow) {
        String fingerprint = ServiceSpecs.fingerprint(shadow);
        return current.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, each -> each.getValue().contains(fingerprint)));
    }
}
