package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Family;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Where one Service's traffic goes once it has entered a node.
 *
 * @param endpoints those of its pods, or of the balancers while they carry its traffic
 * @param changedMs when any of those last changed, by the operator's listening clock
 * @param families the IP families whose traffic some pod takes, on any node or none
 */
public record Backends(Way way, Collection<Endpoints> endpoints, long changedMs, Set<Family> families) {
    public static final Backends NONE = new Backends(Way.DIRECT, List.of(), Long.MIN_VALUE, Set.of());

    public enum Way {
        DIRECT,
        BALANCED,
        /** Its pods expect a PROXY header and no balancer sends one, so kube-proxy refuses its connections. */
        REFUSED
    }
}
