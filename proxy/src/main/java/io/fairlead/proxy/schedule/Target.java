package io.fairlead.proxy.schedule;

import io.fairlead.model.balancing.Backend;

/** A backend of one port. It keeps its identity through updates, so it can be the key of a connection pool. */
public final class Target {
    final Pod pod;
    public final String port;
    public final Backend backend;
    volatile boolean reachable = true;
    volatile boolean inUse = true;

    Target(String port, Backend backend, Pod pod) {
        this.port = port;
        this.backend = backend;
        this.pod = pod;
    }

    public boolean reachable() {
        return reachable;
    }

    /** Whether new work may still go to it. */
    public boolean inUse() {
        return inUse;
    }
}
