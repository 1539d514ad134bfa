package io.fairlead.proxy.core;

import io.fairlead.model.balancing.Backend;

/** Hears when a pod starts or stops being skipped. It is called on the engine's threads, and must not block. */
public interface PodObserver {
    PodObserver NONE = new PodObserver() {};

    default void unreachable(String service, Backend backend, Throwable cause) {}

    default void reachable(String service, Backend backend) {}
}
