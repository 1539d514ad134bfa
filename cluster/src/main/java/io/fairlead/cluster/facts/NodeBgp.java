package io.fairlead.cluster.facts;

import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Set;

/**
 * A node's part in BGP.
 *
 * @param orders what its Speaker was last told
 * @param sessions as it last reported them
 * @param routerId the identifier that it has unless a BGPPeer sets one
 * @param steady the peers whose sessions have been up for longer than the other nodes need to redial a router that has restarted
 * @param lost the peers whose sessions have been down for longer than the other nodes need to notice that a router has gone
 * @param holdsRoutesBack whether its speaker has just started, and sends no route until it has seen the node forward
 */
public record NodeBgp(
        SpeakerSpec orders,
        List<BgpSession> sessions,
        String routerId,
        Set<String> steady,
        Set<String> lost,
        boolean holdsRoutesBack) {
    public static final NodeBgp NONE = new NodeBgp(SpeakerSpec.NO_BGP, List.of(), "", Set.of(), Set.of(), false);

    /** Any number will do that the other nodes are unlikely to have. */
    public static String routerIdOf(String node, List<Ip> addresses) {
        return addresses.stream()
                .filter(address -> address.family() == Family.IPv4)
                .findFirst()
                .orElseGet(() -> Ip.parse("1.0.0.0").plus(Integer.toUnsignedLong(node.hashCode()) % 0x7e00_0000L))
                .toString();
    }
}
