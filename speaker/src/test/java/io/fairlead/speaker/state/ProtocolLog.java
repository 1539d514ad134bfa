package io.fairlead.speaker.state;

import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.bgp.RoutedAddress;
import io.fairlead.speaker.dhcp.DhcpDuty;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Notes in words what the protocols are told. */
final class ProtocolLog implements Protocols {
    final List<String> lines = new CopyOnWriteArrayList<>();

    @Override
    public void showLife(List<Assignment> saved) {
        lines.add("show life for " + saved.size());
    }

    @Override
    public void setPartner(String node, List<Link> links) {
        lines.add(node + " has " + links.stream().map(Link::name).toList());
    }

    @Override
    public void setAnswer(Ip address, Assignment claim) {
        lines.add(address
                + (claim == null
                        ? " is gone"
                        : " is held by " + claim.placement().reporter(claim.status())));
    }

    @Override
    public void setRoute(Ip address, RoutedAddress route, boolean urgent) {
        lines.add(address
                + (route == null
                        ? " has no route"
                        : " is routed to " + route.announcers().holder())
                + (urgent ? " at once" : ""));
    }

    @Override
    public void setOrders(SpeakerSpec orders, boolean routesAreComplete) {
        lines.add(orders.advertisements().size() + " advertisements" + (routesAreComplete ? ", complete" : ""));
    }

    @Override
    public void setLease(String name, KnownLease lease) {
        lines.add("lease " + name + (lease == null ? " is gone" : ""));
    }

    @Override
    public void setLeaseDuty(Ip address, DhcpDuty duty) {
        lines.add(address + " is leased as " + (duty == null ? "nothing" : duty.role()));
    }
}
