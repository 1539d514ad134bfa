package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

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

    /** Empty if this node has no part, or no link to ask on. The claim is that of the lease's address, if it names this node. */
    static Optional<DhcpPart> of(
            String node, DhcpLeaseSpec spec, @Nullable Assignment claim, boolean answers, List<Link> links) {
        if (claim == null || claim.placement().holder() == null || spec.release()) {
            return node.equals(spec.node())
                    ? link(links, spec.interfaces(), claim).map(link -> new DhcpPart(link, Role.KEEPER, answers))
                    : Optional.empty();
        }
        Role role = answers || node.equals(claim.placement().reporter(claim.status())) ? Role.KEEPER : Role.STANDBY;
        return link(links, claim.placement().interfacesOf(node), claim).map(link -> new DhcpPart(link, role, answers));
    }

    /** Empty if the node is not on the address's LAN. */
    static Optional<DhcpPart> ofAdvertiser(Ip address, List<Link> links) {
        return Link.choose(links, address, List.of())
                .filter(link -> link.reaches(address))
                .map(link -> new DhcpPart(link, Role.ADVERTISER, false));
    }

    private static Optional<Link> link(List<Link> links, List<String> allowed, @Nullable Assignment claim) {
        return Link.choose(links, claim == null ? NO_ADDRESS : claim.address(), allowed);
    }
}
