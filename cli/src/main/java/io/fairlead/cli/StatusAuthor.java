package io.fairlead.cli;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.cluster.facts.StatusTags;
import io.fairlead.model.addresses.Ip;
import java.util.List;

/** Who last wrote a Service's address, as its status tells. */
public enum StatusAuthor {
    NOBODY,
    /** Another controller has removed the address that a tunnel published. */
    ERASED,
    THIS_TUNNEL,
    OTHER_TUNNEL,
    /** Some other controller has given it an address. */
    OTHER_ADDRESS,
    /** Fairlead's operator has said why it has no address. */
    OPERATOR_REFUSAL;

    /**
     * Tells the author from a Service's addresses and all its conditions.
     *
     * @param run that of the tunnel which asks
     */
    public static StatusAuthor of(List<String> addresses, List<Finding> conditions, String run) {
        StatusTags tags = StatusTags.in(conditions);
        StatusTags.Tunnel tunnel = tags.tunnel();
        if (tunnel == null) {
            boolean explained = conditions.stream().anyMatch(each -> each.type().equals(Names.ADDRESS_ASSIGNED));
            return !addresses.isEmpty() ? OTHER_ADDRESS : explained ? OPERATOR_REFUSAL : NOBODY;
        }
        if (!tags.assigned().stream().map(Ip::toString).toList().containsAll(addresses)) {
            return OTHER_ADDRESS;
        }
        if (addresses.isEmpty() && !tags.assigned().isEmpty()) {
            return ERASED;
        }
        return tunnel.run().equals(run) ? THIS_TUNNEL : OTHER_TUNNEL;
    }
}
