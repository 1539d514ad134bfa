package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.net.Inet6Address;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The messages by which the two ends of an unnumbered link find each other (RFC 4861). A speaker's own offer no route, and carry a
 * mark, so that no speaker takes another for its router.
 */
final class RouterAdvertisements {
    private static final int SOLICITATION = 133;
    private static final int ADVERTISEMENT = 134;
    static final String FILTER = "icmp6 and ip6[40] == " + ADVERTISEMENT;

    private static final int ICMP_AT = FrameCodec.HEADER_BYTES + IpPacket.IPV6_BYTES;
    private static final int OPTIONS_AT = ICMP_AT + 16;
    private static final int PREFIX_OPTION = 3;
    private static final int PREFIX_OPTION_BYTES = 32;
    private static final Ip ALL_ROUTERS = Ip.parse("ff02::2");

    private RouterAdvertisements() {}

    static byte[] solicitation(Mac mac, Ip own) {
        return frame(mac, own, ALL_ROUTERS, Fields.icmp(SOLICITATION, 0));
    }

    static byte[] advertisement(Mac mac, Ip own) {
        ByteBuf icmp = Fields.icmp(ADVERTISEMENT, 0).writeLong(0);
        icmp.writeByte(NdpCodec.MARK_OPTION).writeByte(1).writeZero(Fields.MARK_BYTES);
        return frame(mac, own, NdpCodec.ALL_NODES, icmp);
    }

    private static byte[] frame(Mac mac, Ip own, Ip group, ByteBuf icmp) {
        Fields.write(icmp.writeByte(NdpCodec.SOURCE_MAC_OPTION).writeByte(1), mac);
        return NdpCodec.frame(mac, Mac.BROADCAST, own, group, icmp);
    }

    /** The global prefixes that an advertisement prefers. Options are read as far as they are whole. */
    static Set<Subnet> globalPrefixes(byte[] frame) {
        ByteBuf in = Unpooled.wrappedBuffer(frame);
        Set<Subnet> prefixes = new HashSet<>();
        int at = OPTIONS_AT;
        while (at + PREFIX_OPTION_BYTES <= frame.length && in.getUnsignedByte(at + 1) > 0) {
            Ip prefix = Fields.ip(in, at + 16, Family.IPv6);
            if (in.getUnsignedByte(at) == PREFIX_OPTION
                    && in.getUnsignedByte(at + 2) == 64
                    && in.getInt(at + 8) != 0
                    && Suffixes.isGlobal(prefix)) {
                prefixes.add(Suffixes.prefixOf(prefix));
            }
            at += 8 * in.getUnsignedByte(at + 1);
        }
        return prefixes;
    }

    /** The link-local address of the router that sent the frame, if one did. */
    static Optional<Ip> sender(byte[] frame) {
        ByteBuf in = Unpooled.wrappedBuffer(frame);
        int ip = FrameCodec.HEADER_BYTES;
        if (frame.length < OPTIONS_AT
                || in.getUnsignedByte(ICMP_AT) != ADVERTISEMENT
                || in.getUnsignedByte(ip + 7) != IpPacket.ON_LINK_HOPS) {
            return Optional.empty();
        }
        boolean fromSpeaker = frame.length > OPTIONS_AT && in.getUnsignedByte(OPTIONS_AT) == NdpCodec.MARK_OPTION;
        return Optional.of(Fields.ip(in, ip + 8, Family.IPv6))
                .filter(source ->
                        !fromSpeaker && source.toInetAddress() instanceof Inet6Address six && six.isLinkLocalAddress());
    }
}
