package io.fairlead.operator.provider;

import io.fabric8.kubernetes.api.model.LoadBalancerStatus;
import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.NodePortPolicy;
import io.fairlead.kube.readers.Services;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@link LoadBalancerProvider#ensure} achieved. Build it with the factories, which stay as they are when fields are
 * added.
 *
 * @param status null leaves the Service untouched
 * @param findings conditions to set; those not mentioned stay
 * @param nodePorts null leaves earlier changes to NodePorts as they are
 */
public record Outcome(
        @Nullable LoadBalancerStatus status,
        List<Finding> findings,
        @Nullable NodePortPolicy nodePorts,
        @Nullable Duration retryAfter) {
    /** The balancer works. */
    public static Outcome serving(LoadBalancerStatus status, String message) {
        return of(status, List.of(Finding.of(Names.ADDRESS_ASSIGNED, Reason.Assigned, message)));
    }

    /** The Service cannot be served as it is, and loses its address. The message gives the cause and the cure. */
    public static Outcome refused(String reason, String message) {
        return of(new LoadBalancerStatus(), List.of(new Finding(Names.ADDRESS_ASSIGNED, false, reason, message, true)));
    }

    /** The balancer could not be brought in line with the Service, which keeps whatever address it shows. */
    public static Outcome failing(Service service, String reason, String message) {
        return of(
                new LoadBalancerStatus(Services.ingress(service)),
                refused(reason, message).findings());
    }

    /** Nothing was tried, so the Service stays as it is until the next call. */
    public static Outcome later(Duration delay) {
        return implementedElsewhere().retryingAfter(delay);
    }

    /** Another controller serves this Service. */
    public static Outcome implementedElsewhere() {
        return new Outcome(null, List.of(), null, null);
    }

    public static Outcome of(LoadBalancerStatus status, List<Finding> findings) {
        return new Outcome(status, List.copyOf(findings), null, null);
    }

    public Outcome withNodePorts(@Nullable NodePortPolicy policy) {
        return new Outcome(status, findings, policy, retryAfter);
    }

    /** Asks for another call after a fixed delay. */
    public Outcome retryingAfter(Duration delay) {
        return new Outcome(status, findings, nodePorts, delay);
    }
}
