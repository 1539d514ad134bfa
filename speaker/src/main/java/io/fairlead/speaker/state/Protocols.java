package io.fairlead.speaker.state;

import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.bgp.RoutedAddress;
import io.fairlead.speaker.dhcp.DhcpDuty;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What carries out a node's duties on the wire. None of these may wait for I/O, or call back into the {@link NodeState}. */
public interface Protocols {
    /** Comes first after a restart, with claims that may no longer hold. */
    void showLife(List<Assignment> saved);

    /** An empty list forgets the node. */
    void setPartner(String node, List<Link> links);

    void setAnswer(Ip address, @Nullable Assignment answer);

    /** A change is urgent if it comes of what the node has found out for itself, as in a takeover. */
    void setRoute(Ip address, @Nullable RoutedAddress route, boolean urgent);

    /** The routes are complete once the API server's claims have all been told. */
    void setOrders(SpeakerSpec orders, boolean routesAreComplete);

    /** The DHCP client's news of the lease must reach the state before the cluster's next event does. */
    void setLease(String name, @Nullable KnownLease lease);

    void setLeaseDuty(Ip address, @Nullable DhcpDuty duty);
}
