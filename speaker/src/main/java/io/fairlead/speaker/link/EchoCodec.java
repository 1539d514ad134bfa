package io.fairlead.speaker.link;

import static java.util.Objects.requireNonNull;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.link.IpPacket.Header;
import io.fairlead.speaker.link.IpPacket.Transport;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** The pings with which speakers watch each other (RFC 792 and 4443). The beat rides in their data. */
final class EchoCodec {
    /** An identifier that tells the replies to a speaker's pings from everyone else's, and the sequence number 0. */
    static final int WATCH_ID = 0xfa1e_0000;
    /** The class CS6. Switches and Wi-Fi let such packets pass their queues. */
    private static final int NETWORK_CONTROL = 0xc0;

    private static final Header OVER_IPV4 = new Header(Transport.ICMP, NETWORK_CONTROL, IpPacket.USUAL_HOPS);
    private static final Header OVER_IPV6 = new Header(Transport.ICMPV6, NETWORK_CONTROL, IpPacket.ON_LINK_HOPS);

    private EchoCodec() {}

    static int requestType(Family family) {
        return family == Family.IPv4 ? 8 : 128;
    }

    static int replyType(Family family) {
        return family == Family.IPv4 ? 0 : 129;
    }

    static @Nullable Frame decode(IpPacket packet) {
        ByteBuf icmp = packet.payload();
        int type = icmp.getUnsignedByte(0);
        boolean isPing = type == requestType(packet.family());
        if ((!isPing && type != replyType(packet.family())) || icmp.getInt(4) != WATCH_ID) {
            return null;
        }
        Ip source = packet.source();
        Ip destination = packet.destination();
        Beat beat = Fields.beat(icmp, 8);
        return isPing
                ? new Frame(Frame.Kind.PING, packet.from(), packet.to(), destination, source, null, beat)
                : new Frame(Frame.Kind.PONG, packet.from(), packet.to(), source, destination, null, beat);
    }

    static byte[] encode(Frame frame, Mac source) {
        Family family = frame.subject().family();
        boolean isPing = frame.kind() == Frame.Kind.PING;
        ByteBuf icmp = Fields.icmp(isPing ? requestType(family) : replyType(family), WATCH_ID);
        Fields.write(icmp, frame.beat());
        Header header = family == Family.IPv4 ? OVER_IPV4 : OVER_IPV6;
        return isPing
                ? header.frame(source, frame.to(), frame.other(), frame.subject(), icmp)
                : header.frame(source, frame.to(), frame.subject(), requireNonNull(frame.other()), icmp);
    }
}
