package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Ip;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Predicate;

/** Decides which of one link's pings are answered. One thread uses it. */
final class PingResponder {
    private static final int REMEMBERED = 64;

    private record Identity(Ip source, Ip target, int identifierAndSequence) {}

    private final Predicate<Ip> isAnnounced;
    private final SequencedMap<Identity, Integer> hopsLeft = new LinkedHashMap<>();

    PingResponder(Predicate<Ip> isAnnounced) {
        this.isAnnounced = isAnnounced;
    }

    Optional<byte[]> replyTo(byte[] frame) {
        return EchoRequest.decode(frame)
                .filter(ping -> isAnnounced.test(ping.packet().destination()) && !hasComeRound(ping))
                .map(EchoRequest::reply);
    }

    /**
     * The node's kernel forwards each ping as well. Just after a move it may send it to the former holder, which sends it
     * back, until its hops run out.
     */
    private boolean hasComeRound(EchoRequest ping) {
        IpPacket packet = ping.packet();
        Integer before = hopsLeft.putLast(
                new Identity(packet.source(), packet.destination(), ping.identifierAndSequence()), packet.hopsLeft());
        if (hopsLeft.size() > REMEMBERED) {
            hopsLeft.pollFirstEntry();
        }
        return before != null && packet.hopsLeft() < before;
    }
}
