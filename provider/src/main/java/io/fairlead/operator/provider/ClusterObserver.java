package io.fairlead.operator.provider;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;

/**
 * Hears of every Service and Node from the Service controller's own watches, so that a provider need not watch them a
 * second time. It hears of a Service before the provider is asked about it. No method may block, or modify its argument.
 */
public interface ClusterObserver {
    ClusterObserver NONE = new ClusterObserver() {};

    /** Of any type and class. One that no provider serves comes without its labels and annotations. */
    default void serviceChanged(Service service) {}

    default void serviceDeleted(Service service) {}

    default void nodeChanged(Node node) {}

    /** Only the node's name can be relied on. */
    default void nodeDeleted(Node node) {}

    /** Called once, when it has heard of all that existed at the start. */
    default void caughtUp() {}
}
