package io.fairlead.bgp.wire;

import io.fairlead.bgp.message.Notification;
import io.fairlead.bgp.message.Open;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The OPEN message and its capabilities (RFC 5492). Those that Fairlead does not know are passed over. */
final class OpenCodec {
    private static final int VERSION = 4;
    private static final int CAPABILITIES = 2;
    private static final int MULTIPROTOCOL = 1;
    private static final int ROUTE_REFRESH = 2;
    private static final int EXTENDED_NEXT_HOP = 5;
    private static final int GRACEFUL_RESTART = 64;
    private static final int LARGE_AS = 65;
    /** As the first parameter's type, it says that every length has two bytes (RFC 9072). */
    private static final int LONG_PARAMETERS = 255;

    private static final int RESTART_SECONDS = 0x0fff;
    private static final int RESTARTED = 0x8000;
    private static final int STILL_FORWARDING = 0x80;
    /** IPv4 unicast routes, with IPv6 next hops. */
    private static final long IPV4_VIA_IPV6 = 0x0001_0001_0002L;

    private record Field(int type, ByteBuf value) {}

    private OpenCodec() {}

    static Open decode(ByteBuf in) throws ProtocolError {
        if (in.readUnsignedByte() != VERSION) {
            throw new ProtocolError(Notification.of(2, 1, 0, VERSION));
        }
        long as = in.readUnsignedShort();
        int holdSeconds = in.readUnsignedShort();
        Ip routerId = Ip.of(ByteBufUtil.getBytes(in.readSlice(4)));
        Set<Family> families = new HashSet<>();
        boolean namesFamilies = false;
        boolean largeAs = false;
        boolean ipv4ViaIpv6 = false;
        Open.Restart restart = null;
        for (Field capability : capabilities(in)) {
            ByteBuf value = capability.value;
            if (capability.type == MULTIPROTOCOL && value.capacity() == 4) {
                namesFamilies = true;
                Frames.unicastFamily(value, 0).ifPresent(families::add);
            } else if (capability.type == LARGE_AS && value.capacity() == 4) {
                largeAs = true;
                as = value.getUnsignedInt(0);
            } else if (capability.type == GRACEFUL_RESTART && value.capacity() >= 2) {
                restart = new Open.Restart(
                        (value.getShort(0) & RESTARTED) != 0,
                        value.getShort(0) & RESTART_SECONDS,
                        value.capacity() >= 6 && (value.getByte(5) & STILL_FORWARDING) != 0);
            } else if (capability.type == EXTENDED_NEXT_HOP) {
                while (value.isReadable(6)) {
                    ipv4ViaIpv6 |= (value.readUnsignedInt() << 16 | value.readUnsignedShort()) == IPV4_VIA_IPV6;
                }
            }
        }
        return new Open(
                as,
                holdSeconds,
                routerId,
                namesFamilies ? Set.copyOf(families) : Set.of(Family.IPv4),
                largeAs,
                ipv4ViaIpv6,
                restart);
    }

    private static List<Field> capabilities(ByteBuf in) throws ProtocolError {
        int length = in.readUnsignedByte();
        boolean isLong = length > 0 && in.isReadable(3) && in.getUnsignedByte(in.readerIndex()) == LONG_PARAMETERS;
        if (isLong) {
            length = in.skipBytes(1).readUnsignedShort();
        }
        if (length != in.readableBytes()) {
            throw new ProtocolError(Notification.MALFORMED_OPEN);
        }
        List<Field> capabilities = new ArrayList<>();
        for (Field parameter : fields(in, isLong ? 2 : 1)) {
            if (parameter.type != CAPABILITIES) {
                throw new ProtocolError(Notification.UNSUPPORTED_PARAMETER);
            }
            capabilities.addAll(fields(parameter.value, 1));
        }
        return capabilities;
    }

    private static List<Field> fields(ByteBuf in, int lengthBytes) throws ProtocolError {
        List<Field> fields = new ArrayList<>();
        while (in.isReadable()) {
            int type = in.readUnsignedByte();
            int length = !in.isReadable(lengthBytes)
                    ? -1
                    : lengthBytes == 1 ? in.readUnsignedByte() : in.readUnsignedShort();
            if (length < 0 || length > in.readableBytes()) {
                throw new ProtocolError(Notification.MALFORMED_OPEN);
            }
            fields.add(new Field(type, in.readSlice(length)));
        }
        return fields;
    }

    static void encode(Open open, ByteBuf out) {
        out.writeByte(VERSION).writeShort(Frames.smallAs(open.as())).writeShort(open.holdSeconds());
        out.writeBytes(open.routerId().bytes());
        counted(out, () -> counted(out.writeByte(CAPABILITIES), () -> writeCapabilities(open, out)));
    }

    private static void writeCapabilities(Open open, ByteBuf out) {
        List<Family> families = open.families().stream().sorted().toList();
        for (Family family : families) {
            counted(
                    out.writeByte(MULTIPROTOCOL),
                    () -> out.writeShort(Frames.afi(family)).writeShort(Frames.UNICAST));
        }
        counted(out.writeByte(ROUTE_REFRESH), () -> {});
        if (open.largeAs()) {
            counted(out.writeByte(LARGE_AS), () -> out.writeInt((int) open.as()));
        }
        if (open.ipv4ViaIpv6()) {
            counted(
                    out.writeByte(EXTENDED_NEXT_HOP),
                    () -> out.writeShort((int) (IPV4_VIA_IPV6 >> 32)).writeInt((int) IPV4_VIA_IPV6));
        }
        Open.Restart restart = open.restart();
        if (restart != null) {
            counted(out.writeByte(GRACEFUL_RESTART), () -> {
                out.writeShort((restart.underWay() ? RESTARTED : 0) | restart.seconds());
                families.forEach(family -> out.writeShort(Frames.afi(family))
                        .writeByte(Frames.UNICAST)
                        .writeByte(restart.keptForwarding() ? STILL_FORWARDING : 0));
            });
        }
    }

    /** Writes something after one byte that gives its length. */
    private static void counted(ByteBuf out, Runnable value) {
        int at = out.writerIndex();
        out.writeByte(0);
        value.run();
        out.setByte(at, out.writerIndex() - at - 1);
    }
}
