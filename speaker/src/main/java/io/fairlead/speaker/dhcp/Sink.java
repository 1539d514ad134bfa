package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;

/** Where news from the cluster goes, whether it comes from the API server or from the state file. */
public interface Sink {
    /** Comes first after a restart, with claims that may no longer hold. */
    void showLife(List<Assignment> saved);

    void assign(Assignment assignment);

    void unassign(Ip address);

    void setPartner(String node, List<Link> links);
}
