package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Ip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the claim of a leased address asks of this node.
 *
 * @param placed the address, if its claim names this node
 * @param role null unless the claim names this node and has a holder, which leaves it to the lease to name its keeper
 * @param interfaces those that the claim allows on this node
 * @param answers whether the node answers ARP for the address
 * @param advertises whether it has a route to advertise for as long as the lease holds
 */
public record DhcpDuty(
        @Nullable Ip placed,
        DhcpPart.@Nullable Role role,
        List<String> interfaces,
        boolean answers,
        boolean advertises) {
    static final DhcpDuty NONE = new DhcpDuty(null, null, List.of(), false, false);
}
