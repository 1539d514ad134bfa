package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Frame;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** ICMP echo (RFC 792), in an IPv4 packet without options. */
final class Icmp4Codec {
    private static final int IP_BYTES = 20;
    private static final int BYTES = IP_BYTES + 8;
    private static final int VERSION_AND_LENGTH = 0x45;
    private static final int ICMP = 1;
    static final int ECHO_REPLY = 0;
    static final int ECHO_REQUEST = 8;
    static final int DONT_FRAGMENT = 0x4000;

    private Icmp4Codec() {}

    static @Nullable Frame decode(Mac from, Mac to, ByteBuf ip) {
        boolean isOurs = ip.capacity() >= BYTES
                && ip.getUnsignedByte(0) == VERSION_AND_LENGTH
                && ip.getUnsignedByte(9) == ICMP
                && ip.getInt(IP_BYTES + 4) == FrameCodec.ECHO_ID << 16;
        if (!isOurs) {
            return null;
        }
        Ip source = Fields.ip(ip, 12, Family.IPv4);
        Ip destination = Fields.ip(ip, 16, Family.IPv4);
        Beat beat = Fields.beat(ip, BYTES, ip.getUnsignedShort(2));
        return switch (ip.getUnsignedByte(IP_BYTES)) {
            case ECHO_REQUEST -> new Frame(Frame.Kind.PING, from, to, destination, source, null, beat);
            case ECHO_REPLY -> new Frame(Frame.Kind.PONG, from, to, source, destination, null, beat);
            default -> null;
        };
    }

    static void encode(Frame frame, ByteBuf out) {
        boolean request = frame.kind() == Frame.Kind.PING;
        Fields.writeEthernet(out, frame.from(), frame.to(), FrameCodec.IPV4);
        int ip = out.writerIndex();
        int length = BYTES + (frame.beat() == null ? 0 : Fields.BEAT_BYTES);
        out.writeByte(VERSION_AND_LENGTH)
                .writeByte(FrameCodec.NETWORK_CONTROL)
                .writeShort(length)
                .writeShort(0)
                .writeShort(DONT_FRAGMENT);
        out.writeByte(64).writeByte(ICMP).writeShort(0);
        Fields.write(out, request ? frame.other() : frame.subject(), Family.IPv4);
        Fields.write(out, request ? frame.subject() : frame.other(), Family.IPv4);
        out.setShort(ip + 10, Fields.checksum(out, ip, ip + IP_BYTES, 0));
        out.writeByte(request ? ECHO_REQUEST : ECHO_REPLY)
                .writeByte(0)
                .writeShort(0)
                .writeShort(FrameCodec.ECHO_ID)
                .writeShort(0);
        Fields.write(out, frame.beat());
        out.setShort(ip + IP_BYTES + 2, Fields.checksum(out, ip + IP_BYTES, ip + length, 0));
    }
}
