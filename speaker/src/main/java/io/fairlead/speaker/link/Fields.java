package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Mark;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields that several protocols have in common. */
public final class Fields {
    static final int MARK_BYTES = 6;
    private static final int BEAT_BYTES = 6;
    private static final List<Beat.Intent> INTENTS = List.of(Beat.Intent.values());
    private static final int MARK_TAG = 0xf1;
    private static final List<Mark.Standing> STANDINGS = List.of(Mark.Standing.values());

    private Fields() {}

    public static Mac mac(ByteBuf in, int at) {
        return new Mac((long) in.getUnsignedShort(at) << 32 | in.getUnsignedInt(at + 2));
    }

    public static void write(ByteBuf out, Mac mac) {
        out.writeShort((int) (mac.bits() >>> 32)).writeInt((int) mac.bits());
    }

    /** Returns an Ethernet frame, padded to the least length, since not every driver pads. */
    static byte[] frame(Mac from, Mac to, int type, ByteBuf payload) {
        byte[] frame = new byte[Math.max(60, FrameCodec.HEADER_BYTES + payload.readableBytes())];
        ByteBuf out = Unpooled.wrappedBuffer(frame).clear();
        write(out, to);
        write(out, from);
        out.writeShort(type).writeBytes(payload);
        return frame;
    }

    /** Returns the start of an ICMP message, with no checksum yet. */
    static ByteBuf icmp(int type, int firstWord) {
        return Unpooled.buffer(64).writeInt(type << 24).writeInt(firstWord);
    }

    public static Ip ip(ByteBuf in, int at, Family family) {
        return Ip.of(ByteBufUtil.getBytes(in, at, family.bytes()));
    }

    /** Null stands for the unspecified address. */
    public static @Nullable Ip specified(Ip address) {
        return address.value().signum() == 0 ? null : address;
    }

    public static void write(ByteBuf out, @Nullable Ip address, Family family) {
        out.writeBytes(address == null ? new byte[family.bytes()] : address.bytes());
    }

    static @Nullable Mark mark(ByteBuf in, int at) {
        if (in.capacity() < at + MARK_BYTES || in.getUnsignedByte(at) != MARK_TAG) {
            return null;
        }
        int standing = in.getUnsignedByte(at + 1);
        int term = in.getInt(at + 2);
        return standing < STANDINGS.size() && term >= 0 ? new Mark(STANDINGS.get(standing), term) : null;
    }

    static void write(ByteBuf out, Mark mark) {
        out.writeByte(MARK_TAG).writeByte(STANDINGS.indexOf(mark.standing())).writeInt(mark.term());
    }

    static @Nullable Beat beat(ByteBuf in, int at) {
        if (in.capacity() < at + BEAT_BYTES || in.getUnsignedByte(at) != MARK_TAG) {
            return null;
        }
        int intent = in.getUnsignedByte(at + 1);
        return intent < INTENTS.size() ? new Beat(in.getInt(at + 2), INTENTS.get(intent)) : null;
    }

    static void write(ByteBuf out, @Nullable Beat beat) {
        if (beat != null) {
            out.writeByte(MARK_TAG).writeByte(INTENTS.indexOf(beat.intent())).writeInt(beat.sentMs());
        }
    }

    /** RFC 1071. It is 0 over data that holds its own correct checksum. */
    static int checksum(ByteBuf in, int from, int to, long seed) {
        long sum = seed;
        for (int at = from; at < to; at += 2) {
            sum += at + 1 < to ? in.getUnsignedShort(at) : in.getUnsignedByte(at) << 8;
        }
        while (sum > 0xffff) {
            sum = (sum & 0xffff) + (sum >> 16);
        }
        return (int) (~sum & 0xffff);
    }
}
