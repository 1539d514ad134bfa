package io.fairlead.operator.jobs;

import io.fairlead.model.addresses.Ip;

/** Something that a change has left for a reconciler to do. */
public sealed interface Job {
    /** Decide on the addresses of the Service with this namespace/name. */
    record Serve(String service) implements Job {}

    /** Take departed Services off the claim, and place it. */
    record Tend(Ip address) implements Job {}

    /** Delete the shadow of this Service if it has outlived it, and start or stop the balancers. */
    record ReviewShadow(String origin) implements Job {}

    /** Create, update or end the DHCPLease with this key. */
    record TendLease(String lease) implements Job {}

    /** Work on many objects, which is done once for a burst of changes. */
    enum Round implements Job {
        SERVE_WAITING,
        /** Serve the Services that show the nodes' own addresses, and those that wait. */
        SERVE_ON_NODES,
        REVISIT_ALL,
        /** Decide again on what depends on the nodes whose state has changed. */
        FOLLOW_NODES,
        REPORT_POOLS,
        /** Tell each speaker its part in BGP, and report on the peers and the advertisements. */
        DIRECT_SPEAKERS
    }
}
