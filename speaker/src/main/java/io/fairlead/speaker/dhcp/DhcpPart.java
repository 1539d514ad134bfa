package io.fairlead.speaker.dhcp;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.util.List;
import java.util.Optional;

/**
 * This node's part in one lease.
 *
 * @param answers whether it answers ARP for the address, without which a reply that is sent there cannot arrive
 */
public record DhcpPart(Link link, Role role, boolean answers) {
    private static final Ip NO_ADDRESS = Ip.of(new byte[4]);

    /** All but the keeper ask only when no renewal has been heard of in time, as while the API server is away. */
    public enum Role {
        /** It renews the lease, and reports on it. */
        KEEPER,
        /** It must know the lease to be valid when it takes over. */
        STANDBY,
        /** It only advertises a route to the address, and must know when to withdraw that. */
        ADVERTISER
    }

    public boolean keeps() {
        return role == Role.KEEPER;
    }

    /** Returns empty if this node has no part, or no link to ask on. */
    static Optional<DhcpPart> of(String node, DhcpLeaseSpec spec, DhcpDuty duty, List<Link> links) {
        Role role = spec.release() ? null : duty.role();
        if (role == null && !node.equals(spec.node())) {
            return Optional.empty();
        }
        List<String> allowed = role == null ? spec.interfaces() : duty.interfaces();
        return Link.choose(links, requireNonNullElse(duty.placed(), NO_ADDRESS), allowed)
                .map(link -> new DhcpPart(link, requireNonNullElse(role, Role.KEEPER), duty.answers()));
    }

    /** Returns empty if the node is not on the address's LAN. */
    static Optional<DhcpPart> ofAdvertiser(Ip address, List<Link> links) {
        return Link.choose(links, address, List.of())
                .filter(link -> link.reaches(address))
                .map(link -> new DhcpPart(link, Role.ADVERTISER, false));
    }
}
