package io.fairlead.cluster.health;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the health metric shows of a Service: its conditions, the {@link AddressHealth} of its addresses, and its ports.
 *
 * @param ownFault the reason of the first fault in its status
 * @param ports their names
 */
public record ServiceHealth(@Nullable String ownFault, List<String> ports) {
    private static final List<String> HOPS = List.of(Names.ADDRESS_ASSIGNED, Names.ANNOUNCED);

    public static ServiceHealth of(List<Finding> conditions, boolean hasAddress, List<String> ports) {
        String fault = conditions.stream()
                .filter(each -> Names.isOwnCondition(each.type()) && each.countsAsFault())
                .min(Comparator.comparingInt(
                        each -> HOPS.contains(each.type()) ? HOPS.indexOf(each.type()) : HOPS.size()))
                .map(Finding::reason)
                .orElse(hasAddress ? null : "Pending");
        return new ServiceHealth(fault, ports);
    }

    /**
     * The reason of the first fault that traffic meets. The operator reads no pod's state, so it cannot tell why there is none.
     *
     * @param servedPorts the ports that have an endpoint to send traffic to
     */
    public Optional<String> fault(List<AddressHealth> addresses, Set<String> servedPorts) {
        if (ownFault != null) {
            return Optional.of(ownFault);
        }
        if (addresses.stream().anyMatch(AddressHealth::isOutsideEverySubnet)) {
            return Optional.of(HolderHealth.OUTSIDE_SUBNETS);
        }

        return servedPorts.containsAll(ports) ? Optional.empty() : Optional.of(Reason.NoEndpoints.name());
    }
}
