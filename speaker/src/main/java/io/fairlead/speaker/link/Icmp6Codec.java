package io.fairlead.speaker.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Mark;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Neighbour discovery (RFC 4861) and echo. The mark rides in an experimental option, which receivers skip. */
final class Icmp6Codec {
    static final int IP_BYTES = 40;
    private static final int ICMPV6 = 58;
    static final int ON_LINK_HOP_LIMIT = 255;
    static final int ECHO_REQUEST = 128;
    static final int ECHO_REPLY = 129;
    private static final int SOLICITATION = 135;
    private static final int ADVERTISEMENT = 136;
    private static final int OPTIONS_AT = IP_BYTES + 24;
    static final int SOURCE_MAC_OPTION = 1;
    private static final int TARGET_MAC_OPTION = 2;
    static final int MARK_OPTION = 253;
    private static final int SOLICITED = 0x4000_0000;
    private static final int OVERRIDE = 0x2000_0000;
    static final Ip ALL_NODES = Ip.parse("ff02::1");
    private static final Ip SOLICITED_NODE_PREFIX = Ip.parse("ff02::1:ff00:0");

    private Icmp6Codec() {}

    static Ip solicitedNodeGroup(Ip address) {
        return SOLICITED_NODE_PREFIX.plus(address.value().intValue() & 0xff_ffff);
    }

    static @Nullable Frame decode(Mac from, Mac to, ByteBuf ip) {
        if (ip.capacity() < IP_BYTES + 8 || ip.getUnsignedByte(0) >> 4 != 6 || ip.getUnsignedByte(6) != ICMPV6) {
            return null;
        }
        int end = IP_BYTES + ip.getUnsignedShort(4);
        if (end < IP_BYTES + 8 || end > ip.capacity() || ip.getByte(IP_BYTES + 1) != 0 || checksum(ip, 0, end) != 0) {
            return null;
        }
        int type = ip.getUnsignedByte(IP_BYTES);
        Ip source = Fields.ip(ip, 8, Family.IPv6);
        Ip destination = Fields.ip(ip, 24, Family.IPv6);
        if ((type == ECHO_REQUEST || type == ECHO_REPLY) && ip.getInt(IP_BYTES + 4) == FrameCodec.ECHO_ID << 16) {
            Beat beat = Fields.beat(ip, IP_BYTES + 8, end);
            return type == ECHO_REQUEST
                    ? new Frame(Frame.Kind.PING, from, to, destination, source, null, beat)
                    : new Frame(Frame.Kind.PONG, from, to, source, destination, null, beat);
        }
        if ((type != SOLICITATION && type != ADVERTISEMENT)
                || end < OPTIONS_AT
                || ip.getUnsignedByte(7) != ON_LINK_HOP_LIMIT) {
            return null;
        }
        Mac optionMac = null;
        Mark mark = null;
        for (int at = OPTIONS_AT; at < end; at += 8 * ip.getUnsignedByte(at + 1)) {
            if (at + 8 > end || ip.getByte(at + 1) == 0 || at + 8 * ip.getUnsignedByte(at + 1) > end) {
                return null;
            }
            int option = ip.getUnsignedByte(at);
            if (option == (type == SOLICITATION ? SOURCE_MAC_OPTION : TARGET_MAC_OPTION)) {
                optionMac = Fields.mac(ip, at + 2);
            } else if (option == MARK_OPTION) {
                mark = Fields.mark(ip, at + 2);
            }
        }
        Ip target = Fields.ip(ip, IP_BYTES + 8, Family.IPv6);
        Mac sender = requireNonNullElse(optionMac, from);
        if (isMulticast(target)) {
            return null;
        }
        if (type == SOLICITATION) {
            Ip asker = Fields.specified(source);
            boolean valid = asker == null
                    ? optionMac == null && destination.equals(solicitedNodeGroup(target))
                    : !isMulticast(asker);
            return valid ? new Frame(Frame.Kind.ASK, sender, to, target, asker, mark) : null;
        }
        if (!isMulticast(destination)) {
            return new Frame(Frame.Kind.ANSWER, sender, to, target, destination, mark);
        }
        return (ip.getInt(IP_BYTES + 4) & SOLICITED) == 0
                ? new Frame(Frame.Kind.ANNOUNCE, sender, to, target, null, mark)
                : null;
    }

    static void encode(Frame frame, ByteBuf out) {
        Ip subject = frame.subject();
        Ip other = frame.other();
        switch (frame.kind()) {
            case PING -> writeEcho(out, frame, other, subject, ECHO_REQUEST);
            case PONG -> writeEcho(out, frame, subject, requireNonNull(other), ECHO_REPLY);
            // Always to the group: a node's kernel would try to forward a solicitation sent to a Service's address.
            case ASK -> {
                start(out, frame, other, solicitedNodeGroup(subject), SOLICITATION, 0);
                writeBody(out, frame, other == null ? null : SOURCE_MAC_OPTION);
            }
            case ANSWER, ANNOUNCE, ANNOUNCE_AS_REPLY -> {
                start(
                        out,
                        frame,
                        subject,
                        requireNonNullElse(other, ALL_NODES),
                        ADVERTISEMENT,
                        other == null ? OVERRIDE : OVERRIDE | SOLICITED);
                writeBody(out, frame, TARGET_MAC_OPTION);
            }
        }
        finish(out);
    }

    private static void writeEcho(ByteBuf out, Frame frame, @Nullable Ip source, Ip destination, int type) {
        start(out, frame, source, destination, type, FrameCodec.ECHO_ID << 16);
        out.setInt(FrameCodec.HEADER_BYTES, 6 << 28 | FrameCodec.NETWORK_CONTROL << 20);
        Fields.write(out, frame.beat());
    }

    /** Fills in the length and the checksum. */
    static void finish(ByteBuf out) {
        int ip = FrameCodec.HEADER_BYTES;
        out.setShort(ip + 4, out.writerIndex() - ip - IP_BYTES);
        out.setShort(ip + IP_BYTES + 2, checksum(out, ip, out.writerIndex()));
    }

    private static void start(ByteBuf out, Frame frame, @Nullable Ip source, Ip destination, int type, int firstWord) {
        start(out, frame.from(), frame.to(), source, destination, type, firstWord);
    }

    /** @param unicast used unless the destination is a group */
    static void start(
            ByteBuf out, Mac from, Mac unicast, @Nullable Ip source, Ip destination, int type, int firstWord) {
        Mac to = isMulticast(destination)
                ? new Mac(0x3333L << 32 | (destination.value().longValue() & 0xffff_ffffL))
                : unicast;
        Fields.writeEthernet(out, from, to, FrameCodec.IPV6);
        out.writeInt(6 << 28).writeShort(0).writeByte(ICMPV6).writeByte(ON_LINK_HOP_LIMIT);
        Fields.write(out, source, Family.IPv6);
        Fields.write(out, destination, Family.IPv6);
        out.writeByte(type).writeByte(0).writeShort(0).writeInt(firstWord);
    }

    private static void writeBody(ByteBuf out, Frame frame, @Nullable Integer macOption) {
        Fields.write(out, frame.subject(), Family.IPv6);
        if (macOption != null) {
            Fields.write(out.writeByte(macOption).writeByte(1), frame.from());
        }
        if (frame.mark() != null) {
            Fields.write(out.writeByte(MARK_OPTION).writeByte(1), frame.mark());
        }
    }

    /** The pseudo-header is both addresses, which lie just before the message, plus its length and protocol. */
    static int checksum(ByteBuf buffer, int ip, int end) {
        return Fields.checksum(buffer, ip + 8, end, (long) end - ip - IP_BYTES + ICMPV6);
    }

    private static boolean isMulticast(Ip address) {
        return address.value().shiftRight(120).intValue() == 0xff;
    }
}
