package io.fairlead.speaker.dhcp;

import io.fairlead.api.v1beta1.DhcpLeaseStatus.Obstacle;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which servers there are. A server with no address left is as silent as none at all, but it still answers an
 * INFORM, which takes nothing from it. Sent under the node's MAC and under the lease's, that also shows a switch that
 * drops the second.
 */
final class ServerInquiry {
    static final long INTERVAL_MS = 30_000;
    private static final int MOST_SERVERS = 4;

    /** One lost frame must not change a verdict, so an answer counts for this many rounds. */
    private static final int ROUNDS_REMEMBERED = 2;

    private final int transaction;
    private final Map<Ip, Integer> roundByServer = new TreeMap<>();
    private @Nullable Iterator<Query> unsent;
    private int round;
    private int nodeAnsweredIn = -ROUNDS_REMEMBERED;
    private int leaseAnsweredIn = -ROUNDS_REMEMBERED;

    ServerInquiry(int transaction) {
        this.transaction = transaction;
    }

    boolean isAsking() {
        return unsent != null;
    }

    /** The next message of a round, which it begins if need be. Empty ends the round. A link with no IPv4 address cannot ask. */
    Optional<Query> next(Link link, Mac invented) {
        if (unsent == null) {
            roundByServer.values().removeIf(last -> !isRecent(last));
            round++;
            unsent = link.subnets().stream()
                    .map(Subnet::address)
                    .filter(own -> own.family() == Family.IPv4)
                    .limit(1)
                    .flatMap(own -> Stream.of(link.mac(), invented)
                            .map(client ->
                                    new Query(Query.Kind.INFORM, transaction, 0, client, own, null, null, null, null)))
                    .toList()
                    .iterator();
        }
        if (unsent.hasNext()) {
            return Optional.of(unsent.next());
        }
        unsent = null;
        return Optional.empty();
    }

    private boolean isRecent(int answeredIn) {
        return round - answeredIn < ROUNDS_REMEMBERED;
    }

    void received(Reply reply, Mac invented) {
        if (reply.transaction() == transaction && reply.kind() == Reply.Kind.ACK) {
            heard(reply.server());
            if (reply.client().equals(invented)) {
                leaseAnsweredIn = round;
            } else {
                nodeAnsweredIn = round;
            }
        }
    }

    void heard(Ip server) {
        if (roundByServer.size() < MOST_SERVERS || roundByServer.containsKey(server)) {
            roundByServer.put(server, round);
        }
    }

    void forget() {
        unsent = null;
        roundByServer.clear();
        nodeAnsweredIn = leaseAnsweredIn = round - ROUNDS_REMEMBERED;
    }

    List<Ip> serversOtherThan(@Nullable Ip own) {
        // Every lease is asked at every tick, and nearly always knows only its own server.
        if (roundByServer.size() == (own != null && roundByServer.containsKey(own) ? 1 : 0)) {
            return List.of();
        }
        return roundByServer.keySet().stream()
                .filter(server -> !server.equals(own))
                .toList();
    }

    /** Why no offer comes. */
    Obstacle obstacle() {
        if (isRecent(leaseAnsweredIn)) {
            return Obstacle.NoOffer;
        }
        return isRecent(nodeAnsweredIn) ? Obstacle.Dropped : Obstacle.NoServer;
    }
}
