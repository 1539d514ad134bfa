package io.fairlead.speaker.cluster;

import io.fairlead.api.net.Ip;
import io.fairlead.api.net.Link;
import io.fairlead.speaker.protocol.Assignment;
import java.util.List;

/** Where news from the cluster goes, whether it comes from the API server or from the state file. */
public interface Sink {
    void assign(Assignment assignment);

    void unassign(Ip address);

    void setPeer(String node, List<Link> links);
}
