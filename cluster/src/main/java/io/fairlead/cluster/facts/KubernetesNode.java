package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;

/**
 * What a Node object says, whether or not a speaker runs there.
 *
 * @param cordoned also while it is being deleted
 */
public record KubernetesNode(
        String name,
        Map<String, String> labels,
        boolean cordoned,
        List<Ip> addresses,
        Readiness readiness,
        boolean networkUnavailable,
        boolean shuttingDown) {

    public enum Readiness {
        READY,
        /** Its kubelet says so itself, and so is in touch. */
        NOT_READY,
        /** Its kubelet has stopped reporting. */
        UNKNOWN
    }

    /** Stands in for a Node that was not read. */
    public static KubernetesNode unread(String name) {
        return new KubernetesNode(name, Map.of(), false, List.of(), Readiness.READY, false, false);
    }
}
