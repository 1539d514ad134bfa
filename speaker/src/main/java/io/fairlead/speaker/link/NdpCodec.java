package io.fairlead.speaker.link;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Mark;
import io.fairlead.speaker.link.IpPacket.Header;
import io.fairlead.speaker.link.IpPacket.Transport;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Neighbour discovery (RFC 4861). The mark rides in an experimental option, which receivers skip. */
final class NdpCodec {
    private static final Header ON_LINK = new Header(Transport.ICMPV6, 0, IpPacket.ON_LINK_HOPS);
    private static final int SOLICITATION = 135;
    private static final int ADVERTISEMENT = 136;
    private static final int OPTIONS_AT = 24;
    static final int SOURCE_MAC_OPTION = 1;
    private static final int TARGET_MAC_OPTION = 2;
    static final int MARK_OPTION = 253;
    private static final int SOLICITED = 0x4000_0000;
    private static final int OVERRIDE = 0x2000_0000;
    static final Ip ALL_NODES = Ip.parse("ff02::1");
    private static final Ip SOLICITED_NODE_PREFIX = Ip.parse("ff02::1:ff00:0");

    private NdpCodec() {}

    static Ip solicitedNodeGroup(Ip address) {
        return SOLICITED_NODE_PREFIX.plus(address.value().intValue() & 0xff_ffff);
    }

    static @Nullable Frame decode(IpPacket packet) {
        ByteBuf icmp = packet.payload();
        int end = icmp.capacity();
        int type = icmp.getUnsignedByte(0);
        if ((type != SOLICITATION && type != ADVERTISEMENT)
                || end < OPTIONS_AT
                || packet.hopsLeft() != IpPacket.ON_LINK_HOPS) {
            return null;
        }
        Mac optionMac = null;
        Mark mark = null;
        for (int at = OPTIONS_AT; at < end; at += 8 * icmp.getUnsignedByte(at + 1)) {
            if (at + 8 > end || icmp.getByte(at + 1) == 0 || at + 8 * icmp.getUnsignedByte(at + 1) > end) {
                return null;
            }
            int option = icmp.getUnsignedByte(at);
            if (option == (type == SOLICITATION ? SOURCE_MAC_OPTION : TARGET_MAC_OPTION)) {
                optionMac = Fields.mac(icmp, at + 2);
            } else if (option == MARK_OPTION) {
                mark = Fields.mark(icmp, at + 2);
            }
        }
        Ip target = Fields.ip(icmp, 8, Family.IPv6);
        Ip destination = packet.destination();
        Mac sender = requireNonNullElse(optionMac, packet.from());
        Mac to = packet.to();
        if (isMulticast(target)) {
            return null;
        }
        if (type == SOLICITATION) {
            Ip asker = Fields.specified(packet.source());
            boolean valid = asker == null
                    ? optionMac == null && destination.equals(solicitedNodeGroup(target))
                    : !isMulticast(asker);
            return valid ? new Frame(Frame.Kind.ASK, sender, to, target, asker, mark) : null;
        }
        if (!isMulticast(destination)) {
            return new Frame(Frame.Kind.ANSWER, sender, to, target, destination, mark);
        }
        return (icmp.getInt(4) & SOLICITED) == 0
                ? new Frame(Frame.Kind.ANNOUNCE, sender, to, target, null, mark)
                : null;
    }

    static byte[] encode(Frame frame, Mac source) {
        Ip subject = frame.subject();
        Ip other = frame.other();
        boolean asks = frame.kind() == Frame.Kind.ASK;
        ByteBuf icmp = asks
                ? Fields.icmp(SOLICITATION, 0)
                : Fields.icmp(ADVERTISEMENT, other == null ? OVERRIDE : OVERRIDE | SOLICITED);
        Fields.write(icmp, subject, Family.IPv6);
        if (!asks || other != null) {
            Fields.write(
                    icmp.writeByte(asks ? SOURCE_MAC_OPTION : TARGET_MAC_OPTION).writeByte(1), frame.from());
        }
        if (frame.mark() != null) {
            Fields.write(icmp.writeByte(MARK_OPTION).writeByte(1), frame.mark());
        }
        // Always asked of the group: a node's kernel would try to forward a solicitation sent to a Service's address.
        return asks
                ? frame(source, frame.to(), other, solicitedNodeGroup(subject), icmp)
                : frame(source, frame.to(), subject, requireNonNullElse(other, ALL_NODES), icmp);
    }

    /** Returns a frame to the destination's own MAC if that is a group, and otherwise to {@code unicast}. */
    static byte[] frame(Mac from, Mac unicast, @Nullable Ip source, Ip destination, ByteBuf icmp) {
        Mac to = isMulticast(destination)
                ? new Mac(0x3333L << 32 | (destination.value().longValue() & 0xffff_ffffL))
                : unicast;
        return ON_LINK.frame(from, to, source, destination, icmp);
    }

    private static boolean isMulticast(Ip address) {
        return address.value().shiftRight(120).intValue() == 0xff;
    }
}
