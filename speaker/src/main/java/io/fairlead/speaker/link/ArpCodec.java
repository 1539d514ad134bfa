package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Mark;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.jspecify.annotations.Nullable;

/** ARP over Ethernet (RFC 826). The mark rides in the padding, which receivers ignore. */
final class ArpCodec {
    private static final int BYTES = 28;
    private static final int REQUEST = 1;
    private static final int REPLY = 2;
    /** Hardware type Ethernet, protocol IPv4, and their address lengths. */
    private static final long ETHERNET_IPV4 = 0x0001_0800_06_04L;

    private ArpCodec() {}

    static @Nullable Frame decode(Mac to, ByteBuf arp) {
        if (arp.capacity() < BYTES || arp.getLong(0) >>> 16 != ETHERNET_IPV4) {
            return null;
        }
        int operation = arp.getUnsignedShort(6);
        Mac from = Fields.mac(arp, 8);
        Ip sender = Fields.ip(arp, 14, Family.IPv4);
        Ip target = Fields.ip(arp, 24, Family.IPv4);
        Mark mark = Fields.mark(arp, BYTES);
        boolean gratuitous = sender.equals(target) && to.isGroup();
        return switch (operation) {
            case REQUEST ->
                gratuitous
                        ? new Frame(Frame.Kind.ANNOUNCE, from, to, sender, null, mark)
                        : new Frame(Frame.Kind.ASK, from, to, target, Fields.specified(sender), mark);
            case REPLY ->
                gratuitous
                        ? new Frame(Frame.Kind.ANNOUNCE_AS_REPLY, from, to, sender, null, mark)
                        : new Frame(Frame.Kind.ANSWER, from, to, sender, Fields.specified(target), mark);
            default -> null;
        };
    }

    static byte[] encode(Frame frame, Mac source) {
        ByteBuf arp = switch (frame.kind()) {
            case ASK -> packet(frame, REQUEST, frame.other(), Mac.ZERO, frame.subject());
            case ANSWER -> packet(frame, REPLY, frame.subject(), frame.to(), frame.other());
            case ANNOUNCE -> packet(frame, REQUEST, frame.subject(), Mac.ZERO, frame.subject());
            // Linux takes a reply as gratuitous only if the target's MAC is the sender's too.
            case ANNOUNCE_AS_REPLY -> packet(frame, REPLY, frame.subject(), frame.from(), frame.subject());
            case PING, PONG -> throw new IllegalArgumentException("not ARP: " + frame);
        };
        return Fields.frame(source, frame.to(), FrameCodec.ARP, arp);
    }

    private static ByteBuf packet(Frame frame, int operation, @Nullable Ip sender, Mac targetMac, @Nullable Ip target) {
        ByteBuf out = Unpooled.buffer(BYTES + Fields.MARK_BYTES).writeLong(ETHERNET_IPV4 << 16 | operation);
        Fields.write(out, frame.from());
        Fields.write(out, sender, Family.IPv4);
        Fields.write(out, targetMac);
        Fields.write(out, target, Family.IPv4);
        if (frame.mark() != null) {
            Fields.write(out, frame.mark());
        }
        return out;
    }
}
