package io.fairlead.operator.provider;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import java.util.List;
import java.util.Optional;

/**
 * A kind of load balancer, after the {@code LoadBalancer} interface of Kubernetes' cloud-provider package. The operator
 * finds implementations with {@link java.util.ServiceLoader}.
 *
 * <p>Calls for one Service never overlap; calls for different Services do. No method may modify the Service that it is
 * given. A method that throws is called again, with back-off.
 */
public interface LoadBalancerProvider extends AutoCloseable {
    /** The {@code spec.loadBalancerClass} of the Services that it serves. */
    String loadBalancerClass();

    /** Called once, before any call about a Service, when this operator becomes the leader. */
    default void start(ProviderContext context) {}

    /** For a provider that must know of all Services or Nodes. Called once, after {@link #start}. */
    default ClusterObserver clusterObserver() {
        return ClusterObserver.NONE;
    }

    /** The balancer's status, or empty if nothing exists. A half-built balancer exists. */
    Optional<LoadBalancerStatus> get(Service service);

    /** A name for the balancer that is the same for as long as the Service lives. */
    default String name(Service service) {
        String name = "a" + service.getMetadata().getUid().replace("-", "");
        return name.substring(0, Math.min(name.length(), 32));
    }

    /**
     * Creates the balancer or brings it in line with the Service. It is called on every change to the Service or to the
     * nodes, so it should be quick when there is nothing to do.
     *
     * @param nodes those that may be sent traffic
     */
    Outcome ensure(Service service, List<Node> nodes);

    /** Called before {@link #ensure} when the set of nodes has changed. Returns whether the balancer had to change. */
    default boolean update(Service service, List<Node> nodes) {
        return false;
    }

    /**
     * Removes the balancer, and succeeds if there is none. The Service may already have lost its type, class and status,
     * so find the balancer by {@link #name} or by the Service's UID.
     */
    void ensureDeleted(Service service);

    /** Whether traffic reaches the pods through NodePorts, which Fairlead then never releases. */
    boolean needsNodePorts(Service service);

    /** Whether the balancer would outlive a Service deleted unseen. Such Services get a finalizer. */
    boolean holdsOutsideResources();

    @Override
    default void close() {}
}
