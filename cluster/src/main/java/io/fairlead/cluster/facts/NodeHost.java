package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;

/**
 * A node as a machine with addresses and ports of its own, whether or not a speaker runs there.
 *
 * @param external its ExternalIPs
 * @param addresses those and its InternalIPs
 * @param taken what has each port on one of those addresses, such as "the kubelet"
 * @param surveyed whether its listeners and its pods' hostPorts are both known
 * @param speakerOverdue whether it has been without a speaker for longer than the start of one takes
 */
public record NodeHost(
        String name,
        Map<String, String> labels,
        List<Ip> external,
        List<Ip> addresses,
        Map<String, String> taken,
        boolean surveyed,
        boolean ipvs,
        boolean speakerOverdue) {

    public boolean has(Family family) {
        return addresses.stream().anyMatch(address -> address.family() == family);
    }
}
