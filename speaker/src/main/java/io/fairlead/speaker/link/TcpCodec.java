package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.link.IpPacket.Header;
import io.fairlead.speaker.link.IpPacket.Transport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Optional;

/** A TCP SYN to a chosen MAC, and what the reply to it says. */
public record TcpCodec(Mac from, Mac to, Ip source, int sourcePort, Ip target, int targetPort, int sequence) {
    private static final int TCP_BYTES = 20;
    private static final int SYN = 0x02;
    private static final int RST = 0x04;
    private static final int ACK = 0x10;

    /** For a capture, so that it gets only the replies. */
    public String filter() {
        return "tcp and src host %s and src port %d and dst port %d".formatted(target, targetPort, sourcePort);
    }

    public byte[] syn() {
        ByteBuf tcp = Unpooled.buffer(TCP_BYTES);
        tcp.writeShort(sourcePort).writeShort(targetPort).writeInt(sequence).writeInt(0);
        tcp.writeByte((TCP_BYTES / 4) << 4).writeByte(SYN).writeShort(1024).writeInt(0);
        return Header.usual(Transport.TCP).frame(from, to, source, target, tcp);
    }

    /** Whether the connection was accepted. Empty if the frame is no reply to this SYN. */
    public Optional<Boolean> accepted(byte[] reply) {
        ByteBuf in = Unpooled.wrappedBuffer(reply);
        int ip = FrameCodec.headerBytes(in);
        if (reply.length <= ip) {
            return Optional.empty();
        }
        int tcp = ip + (target.family() == Family.IPv4 ? (in.getByte(ip) & 0x0f) * 4 : IpPacket.IPV6_BYTES);
        if (reply.length < tcp + TCP_BYTES || in.getInt(tcp + 8) != sequence + 1) {
            return Optional.empty();
        }
        int flags = in.getByte(tcp + 13) & (SYN | RST | ACK);
        return flags == (SYN | ACK) || flags == (RST | ACK) ? Optional.of(flags == (SYN | ACK)) : Optional.empty();
    }
}
