package io.fairlead.operator.claims;

import io.fairlead.model.addresses.Ip;
import java.util.Comparator;
import java.util.List;

/**
 * An address that a Service names outside its status.
 *
 * @param service namespace/name
 * @param ports those that kube-proxy gives it on that address
 */
public record Use(Ip address, String service, Field field, List<String> ports) implements Comparable<Use> {
    private static final Comparator<Use> ORDER =
            Comparator.comparing(Use::service).thenComparing(Use::field).thenComparing(Use::address);

    /** As the Service's spec spells them. */
    public enum Field {
        externalIPs,
        clusterIPs,
        loadBalancerIP
    }

    public String describe() {
        return "Service %s has %s in spec.%s".formatted(service, address, field);
    }

    @Override
    public int compareTo(Use other) {
        return ORDER.compare(this, other);
    }
}
