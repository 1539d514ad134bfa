package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** Ethernet frames to and from {@link Frame}s. Whatever does not parse is dropped. */
public final class FrameCodec {
    static final int HEADER_BYTES = 14;
    static final int IPV4 = 0x0800;
    static final int ARP = 0x0806;
    static final int IPV6 = 0x86dd;

    private static final int VLAN = 0x8100;
    private static final int VLAN_TAG_BYTES = 4;
    private static final int VLAN_ID_MASK = 0x0fff;

    private FrameCodec() {}

    public static @Nullable Frame decode(byte[] bytes) {
        if (bytes.length < HEADER_BYTES) {
            return null;
        }
        ByteBuf frame = Unpooled.wrappedBuffer(bytes);
        int header = headerBytes(frame);
        if (frame.getUnsignedShort(header - 2) == ARP) {
            return ArpCodec.decode(Fields.mac(frame, 0), frame.slice(header, bytes.length - header));
        }
        IpPacket packet = IpPacket.decode(bytes);
        if (packet == null || !packet.isIcmp() || (packet.family() == Family.IPv6 && !packet.isIntact())) {
            return null;
        }
        Frame echo = EchoCodec.decode(packet);
        return echo == null && packet.family() == Family.IPv6 ? NdpCodec.decode(packet) : echo;
    }

    static int headerBytes(ByteBuf frame) {
        return hasPriorityTag(frame) ? HEADER_BYTES + VLAN_TAG_BYTES : HEADER_BYTES;
    }

    /** VLAN 0 is no VLAN, and Linux treats it so. A frame of any other belongs to that VLAN's own interface. */
    private static boolean hasPriorityTag(ByteBuf frame) {
        return frame.readableBytes() >= HEADER_BYTES + VLAN_TAG_BYTES
                && frame.getUnsignedShort(12) == VLAN
                && (frame.getUnsignedShort(14) & VLAN_ID_MASK) == 0;
    }

    public static byte[] encode(Frame frame) {
        return encode(frame, frame.from());
    }

    /** An answer in another node's name still has this one's MAC as its source, or switches would learn the wrong port. */
    public static byte[] encode(Frame frame, Mac source) {
        if (frame.kind() == Frame.Kind.PING || frame.kind() == Frame.Kind.PONG) {
            return EchoCodec.encode(frame, source);
        }
        return frame.subject().family() == Family.IPv4
                ? ArpCodec.encode(frame, source)
                : NdpCodec.encode(frame, source);
    }
}
