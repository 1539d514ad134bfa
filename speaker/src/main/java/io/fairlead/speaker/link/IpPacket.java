package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** A whole packet of either family, as it came in an Ethernet frame. This is also where such frames are written. */
public record IpPacket(Mac from, Mac to, Family family, ByteBuf bytes) {
    static final int IPV4_BYTES = 20;
    static final int IPV6_BYTES = 40;
    static final int ON_LINK_HOPS = 255;
    static final int USUAL_HOPS = 64;
    private static final int ICMP_BYTES = 8;
    private static final int DONT_FRAGMENT = 0x4000;
    private static final int FRAGMENT_BITS = 0x3fff;

    /** What a packet carries. */
    public enum Transport {
        ICMP(1, 2),
        ICMPV6(58, 2),
        TCP(6, 16),
        UDP(17, 6);

        private final int number;
        private final int checksumAt;

        Transport(int number, int checksumAt) {
            this.number = number;
            this.checksumAt = checksumAt;
        }

        static Transport icmpOf(Family family) {
            return family == Family.IPv4 ? ICMP : ICMPV6;
        }

        /** All but ICMP add a pseudo-header: both addresses, which lie just before the payload, its length and this number. */
        private int checksum(ByteBuf packet, int payloadAt, Family family) {
            int end = packet.writerIndex();
            return this == ICMP
                    ? Fields.checksum(packet, payloadAt, end, 0)
                    : Fields.checksum(packet, payloadAt - 2 * family.bytes(), end, (long) end - payloadAt + number);
        }
    }

    /** What the header of an outgoing packet says besides its addresses. */
    public record Header(Transport transport, int trafficClass, int hops) {
        public static Header usual(Transport transport) {
            return new Header(transport, 0, USUAL_HOPS);
        }

        /** Returns the frame, with its checksums filled in. A null source is the unspecified address. */
        public byte[] frame(Mac from, Mac to, @Nullable Ip source, Ip destination, ByteBuf payload) {
            Family family = destination.family();
            int length = payload.readableBytes();
            ByteBuf out = Unpooled.buffer(IPV6_BYTES + length);
            if (family == Family.IPv4) {
                out.writeByte(0x45).writeByte(trafficClass).writeShort(IPV4_BYTES + length);
                out.writeInt(transport == Transport.ICMP ? DONT_FRAGMENT : 0);
                out.writeByte(hops).writeByte(transport.number).writeShort(0);
            } else {
                out.writeInt(6 << 28 | trafficClass << 20).writeShort(length);
                out.writeByte(transport.number).writeByte(hops);
            }
            Fields.write(out, source, family);
            Fields.write(out, destination, family);
            int payloadAt = out.writerIndex();
            if (family == Family.IPv4) {
                out.setShort(10, Fields.checksum(out, 0, payloadAt, 0));
            }
            out.writeBytes(payload);
            out.setShort(payloadAt + transport.checksumAt, transport.checksum(out, payloadAt, family));
            return Fields.frame(from, to, family == Family.IPv4 ? FrameCodec.IPV4 : FrameCodec.IPV6, out);
        }
    }

    /** Returns null for another protocol, a fragment, or a packet that is cut short. It reads no checksum. */
    public static @Nullable IpPacket decode(byte[] frame) {
        ByteBuf in = Unpooled.wrappedBuffer(frame);
        int at = FrameCodec.headerBytes(in);
        if (frame.length < at + IPV4_BYTES) {
            return null;
        }
        int type = in.getUnsignedShort(at - 2);
        int version = in.getUnsignedByte(at) >> 4;
        boolean isIpv4 = type == FrameCodec.IPV4 && version == 4 && (in.getShort(at + 6) & FRAGMENT_BITS) == 0;
        boolean isIpv6 = type == FrameCodec.IPV6 && version == 6;
        int length = isIpv4 ? in.getUnsignedShort(at + 2) : IPV6_BYTES + in.getUnsignedShort(at + 4);
        if (!(isIpv4 || isIpv6) || length < IPV4_BYTES || at + length > frame.length) {
            return null;
        }
        IpPacket packet = new IpPacket(
                Fields.mac(in, 6), Fields.mac(in, 0), isIpv4 ? Family.IPv4 : Family.IPv6, in.slice(at, length));
        return packet.payloadAt() >= IPV4_BYTES && packet.payloadAt() <= length ? packet : null;
    }

    private int payloadAt() {
        return family == Family.IPv4 ? (bytes.getByte(0) & 0xf) * 4 : IPV6_BYTES;
    }

    public ByteBuf payload() {
        return bytes.slice(payloadAt(), bytes.capacity() - payloadAt());
    }

    Ip source() {
        return Fields.ip(bytes, family == Family.IPv4 ? 12 : 8, family);
    }

    Ip destination() {
        return Fields.ip(bytes, family == Family.IPv4 ? 16 : 24, family);
    }

    int hopsLeft() {
        return bytes.getUnsignedByte(family == Family.IPv4 ? 8 : 7);
    }

    public boolean carries(Transport transport) {
        return bytes.getUnsignedByte(family == Family.IPv4 ? 9 : 6) == transport.number;
    }

    /** Returns whether it has its family's ICMP header, with the code 0, and no IP options. */
    boolean isIcmp() {
        return carries(Transport.icmpOf(family))
                && (family == Family.IPv6 || payloadAt() == IPV4_BYTES)
                && bytes.capacity() >= payloadAt() + ICMP_BYTES
                && bytes.getByte(payloadAt() + 1) == 0;
    }

    /** Returns whether the checksums of an ICMP packet are right. */
    boolean isIntact() {
        return (family == Family.IPv6 || Fields.checksum(bytes, 0, payloadAt(), 0) == 0)
                && Transport.icmpOf(family).checksum(bytes, payloadAt(), family) == 0;
    }
}
