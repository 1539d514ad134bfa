package io.fairlead.speaker.dhcp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.link.Fields;
import io.fairlead.speaker.link.IpPacket;
import io.fairlead.speaker.link.IpPacket.Header;
import io.fairlead.speaker.link.IpPacket.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** DHCP messages (RFC 2131 and 2132) in Ethernet frames. */
public final class DhcpCodec {
    static final String FILTER = "udp src port 67 and udp dst port 68";

    private static final int UDP_BYTES = 8;
    private static final int SERVER_PORT = 67;
    private static final int CLIENT_PORT = 68;
    private static final int BOOT_REQUEST_ON_ETHERNET = 0x010106;
    private static final int BOOT_REPLY_ON_ETHERNET = 0x020106;
    private static final int BROADCAST_FLAG = 0x8000;
    private static final int COOKIE_AT = 236;
    private static final int COOKIE = 0x63825363;

    /** Relays drop anything shorter than a BOOTP message. */
    private static final int SHORTEST = 300;

    private static final int PAD = 0;
    private static final int SUBNET_MASK = 1;
    private static final int HOST_NAME = 12;
    private static final int REQUESTED_ADDRESS = 50;
    private static final int LEASE_TIME = 51;
    private static final int MESSAGE_TYPE = 53;
    private static final int SERVER = 54;
    private static final int PARAMETERS = 55;
    private static final int RENEWAL_TIME = 58;
    private static final int REBINDING_TIME = 59;
    private static final int CLIENT_ID = 61;
    private static final int END = 255;
    private static final Ip EVERYONE = Ip.parse("255.255.255.255");

    private DhcpCodec() {}

    /** The frame comes from the node's own MAC, since switches and access points pass no other. */
    public static byte[] encode(Query query, Mac node) {
        ByteBuf message = message(query);
        ByteBuf udp = Unpooled.buffer().writeShort(CLIENT_PORT).writeShort(SERVER_PORT);
        udp.writeShort(UDP_BYTES + message.readableBytes()).writeShort(0).writeBytes(message);
        Ip destination = query.via() == null ? EVERYONE : requireNonNull(query.server());
        return Header.usual(Transport.UDP)
                .frame(node, requireNonNullElse(query.via(), Mac.BROADCAST), query.own(), destination, udp);
    }

    private static ByteBuf message(Query query) {
        ByteBuf out = Unpooled.buffer();
        out.writeMedium(BOOT_REQUEST_ON_ETHERNET)
                .writeByte(0)
                .writeInt(query.transaction())
                .writeShort(query.seconds())
                .writeShort(BROADCAST_FLAG);
        Fields.write(out, query.own(), Family.IPv4);
        out.writeZero(12);
        Fields.write(out, query.client());
        out.writeZero(COOKIE_AT - out.writerIndex()).writeInt(COOKIE);
        out.writeByte(MESSAGE_TYPE)
                .writeByte(1)
                .writeByte(
                        switch (query.kind()) {
                            case DISCOVER -> 1;
                            case REQUEST -> 3;
                            case DECLINE -> 4;
                            case RELEASE -> 7;
                            case INFORM -> 8;
                        });
        if (query.kind() != Query.Kind.INFORM) {
            Fields.write(out.writeByte(CLIENT_ID).writeByte(7).writeByte(1), query.client());
        }
        if (query.about() != null) {
            option(out, REQUESTED_ADDRESS, query.about().bytes());
        }
        boolean renews = query.kind() == Query.Kind.REQUEST && query.own() != null;
        if (query.server() != null && !renews) {
            option(out, SERVER, query.server().bytes());
        }
        if (query.hostname() != null) {
            option(out, HOST_NAME, query.hostname().getBytes(US_ASCII));
        }
        if (query.kind() != Query.Kind.DECLINE && query.kind() != Query.Kind.RELEASE) {
            option(out, PARAMETERS, new byte[] {SUBNET_MASK, RENEWAL_TIME, REBINDING_TIME});
        }
        out.writeByte(END);
        return out.writeZero(Math.max(0, SHORTEST - out.writerIndex()));
    }

    private static void option(ByteBuf out, int code, byte[] value) {
        out.writeByte(code).writeByte(value.length).writeBytes(value);
    }

    /** Empty for anything but a server's whole reply. The UDP checksum is not read: a sender on a virtual link leaves it unfinished. */
    public static Optional<Reply> decode(byte[] bytes) {
        IpPacket packet = IpPacket.decode(bytes);
        if (packet == null || packet.family() != Family.IPv4 || !packet.carries(Transport.UDP)) {
            return Optional.empty();
        }
        ByteBuf udp = packet.payload();
        boolean whole =
                udp.capacity() >= UDP_BYTES + COOKIE_AT + 4 && udp.getInt(0) == (SERVER_PORT << 16 | CLIENT_PORT);
        return whole && !packet.from().isGroup()
                ? reply(packet.from(), udp.skipBytes(UDP_BYTES).slice())
                : Optional.empty();
    }

    private static Optional<Reply> reply(Mac from, ByteBuf message) {
        if (message.getUnsignedMedium(0) != BOOT_REPLY_ON_ETHERNET || message.getInt(COOKIE_AT) != COOKIE) {
            return Optional.empty();
        }
        Map<Integer, ByteBuf> options = options(message.skipBytes(COOKIE_AT + 4));
        ByteBuf type = options.getOrDefault(MESSAGE_TYPE, Unpooled.EMPTY_BUFFER);
        ByteBuf server = options.getOrDefault(SERVER, Unpooled.EMPTY_BUFFER);
        Reply.Kind kind = switch (type.capacity() == 1 ? type.getByte(0) : 0) {
            case 2 -> Reply.Kind.OFFER;
            case 5 -> Reply.Kind.ACK;
            case 6 -> Reply.Kind.NAK;
            default -> null;
        };
        return kind == null || server.capacity() != 4
                ? Optional.empty()
                : Optional.of(new Reply(
                        kind,
                        message.getInt(4),
                        Fields.mac(message, 28),
                        from,
                        Fields.ip(server, 0, Family.IPv4),
                        Fields.specified(Fields.ip(message, 16, Family.IPv4)),
                        seconds(options.get(LEASE_TIME)),
                        seconds(options.get(RENEWAL_TIME)),
                        seconds(options.get(REBINDING_TIME))));
    }

    /** Empty if one runs past the end. */
    private static Map<Integer, ByteBuf> options(ByteBuf in) {
        Map<Integer, ByteBuf> options = new HashMap<>();
        while (in.isReadable()) {
            int code = in.readUnsignedByte();
            if (code == END) {
                break;
            }
            if (code != PAD) {
                if (!in.isReadable() || in.getUnsignedByte(in.readerIndex()) >= in.readableBytes()) {
                    return Map.of();
                }
                options.putIfAbsent(code, in.readSlice(in.readUnsignedByte()));
            }
        }
        return options;
    }

    private static long seconds(@Nullable ByteBuf value) {
        return value == null || value.capacity() != 4 ? 0 : value.getUnsignedInt(0);
    }
}
