package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.net.NetworkInterface;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.channels.MembershipKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joins solicited-node groups through ordinary sockets, which makes the kernel tell the switch and the NIC. */
public final class MulticastGroups {
    private static final Logger LOG = LoggerFactory.getLogger(MulticastGroups.class);
    /** The kernel limits the memory of one socket's options, to about 350 groups on older ones. */
    private static final int GROUPS_PER_SOCKET = 256;

    private record Group(String link, Ip address) {}

    private record Membership(DatagramChannel socket, MembershipKey key, Set<Ip> addresses) {}

    private final Map<Group, Membership> memberships = new HashMap<>();
    private final Map<DatagramChannel, Integer> groupsBySocket = new HashMap<>();

    public void set(String link, Ip address, boolean joined) {
        Group group = new Group(link, NdpCodec.solicitedNodeGroup(address));
        Membership membership = memberships.get(group);
        if (membership == null && joined) {
            join(group, address);
        } else if (membership != null && joined) {
            membership.addresses.add(address);
        } else if (membership != null && membership.addresses.remove(address) && membership.addresses.isEmpty()) {
            membership.key.drop();
            memberships.remove(group);
            groupsBySocket.merge(membership.socket, -1, Integer::sum);
        }
    }

    private void join(Group group, Ip address) {
        try {
            NetworkInterface link = NetworkInterface.getByName(group.link);
            if (link == null) {
                return;
            }
            DatagramChannel socket = socketWithRoom();
            MembershipKey key = socket.join(group.address.toInetAddress(), link);
            memberships.put(group, new Membership(socket, key, new HashSet<>(Set.of(address))));
            groupsBySocket.merge(socket, 1, Integer::sum);
        } catch (IOException | UnsupportedOperationException failure) {
            LOG.warn(
                    "{}: cannot join its multicast group on {}, so some clients may not find it: {}",
                    address,
                    group.link,
                    Text.cause(failure));
        }
    }

    private DatagramChannel socketWithRoom() throws IOException {
        for (var entry : groupsBySocket.entrySet()) {
            if (entry.getValue() < GROUPS_PER_SOCKET) {
                return entry.getKey();
            }
        }
        DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET6);
        groupsBySocket.put(socket, 0);
        return socket;
    }
}
