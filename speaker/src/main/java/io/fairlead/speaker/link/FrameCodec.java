package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Ethernet frames to and from {@link Frame}s. Whatever does not parse is dropped. */
public final class FrameCodec {
    /** Tells the replies to a speaker's pings from everyone else's. */
    static final int ECHO_ID = 0xfa1e;

    /** The class CS6, in IPv4's and IPv6's byte for it. Switches and Wi-Fi let such packets pass their queues. */
    static final int NETWORK_CONTROL = 0xc0;

    static final int HEADER_BYTES = 14;
    private static final int SOURCE_AT = 6;
    public static final int IPV4 = 0x0800;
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
        Mac to = Fields.mac(frame, 0);
        Mac from = Fields.mac(frame, SOURCE_AT);
        int header = headerBytes(frame);
        ByteBuf payload = frame.slice(header, bytes.length - header);
        return switch (frame.getUnsignedShort(header - 2)) {
            case ARP -> ArpCodec.decode(to, payload);
            case IPV4 -> Icmp4Codec.decode(from, to, payload);
            case IPV6 -> Icmp6Codec.decode(from, to, payload);
            default -> null;
        };
    }

    public static int headerBytes(ByteBuf frame) {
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
        ByteBuf out = Unpooled.wrappedBuffer(new byte[128]).clear();
        if (frame.subject().family() == Family.IPv6) {
            Icmp6Codec.encode(frame, out);
        } else if (frame.kind() == Frame.Kind.PING || frame.kind() == Frame.Kind.PONG) {
            Icmp4Codec.encode(frame, out);
        } else {
            ArpCodec.encode(frame, out);
        }
        Fields.write(out.duplicate().writerIndex(SOURCE_AT), source);
        // Ethernet's shortest frame; not every driver pads.
        return Arrays.copyOf(out.array(), Math.max(60, out.writerIndex()));
    }
}
