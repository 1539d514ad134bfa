package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.Optional;

/** A TCP SYN to a chosen MAC, and what the reply to it says. */
public record TcpCodec(Mac from, Mac to, Ip source, int sourcePort, Ip target, int targetPort, int sequence) {
    private static final int TCP = 6;
    private static final int TCP_BYTES = 20;
    private static final int IPV4_BYTES = 20;
    private static final int IPV6_BYTES = 40;
    private static final int HOPS = 64;
    private static final int SYN = 0x02;
    private static final int RST = 0x04;
    private static final int ACK = 0x10;

    /** For a capture, so that it gets only the replies. */
    public String filter() {
        return "tcp and src host %s and src port %d and dst port %d".formatted(target, targetPort, sourcePort);
    }

    public byte[] syn() {
        Family family = target.family();
        ByteBuf out = Unpooled.buffer();
        Fields.writeEthernet(out, from, to, family == Family.IPv4 ? FrameCodec.IPV4 : FrameCodec.IPV6);
        int ip = out.writerIndex();
        if (family == Family.IPv4) {
            out.writeShort(0x4500)
                    .writeShort(IPV4_BYTES + TCP_BYTES)
                    .writeInt(0)
                    .writeByte(HOPS)
                    .writeByte(TCP)
                    .writeShort(0);
        } else {
            out.writeInt(6 << 28).writeShort(TCP_BYTES).writeByte(TCP).writeByte(HOPS);
        }
        int addresses = out.writerIndex();
        Fields.write(out, source, family);
        Fields.write(out, target, family);
        int tcp = out.writerIndex();
        if (family == Family.IPv4) {
            out.setShort(ip + 10, Fields.checksum(out, ip, tcp, 0));
        }
        out.writeShort(sourcePort).writeShort(targetPort).writeInt(sequence).writeInt(0);
        out.writeByte((TCP_BYTES / 4) << 4).writeByte(SYN).writeShort(1024).writeInt(0);
        out.setShort(tcp + 16, Fields.checksum(out, addresses, out.writerIndex(), TCP + TCP_BYTES));
        return ByteBufUtil.getBytes(out.writeZero(Math.max(0, 60 - out.writerIndex())));
    }

    /** Whether the connection was accepted. Empty if the frame is no reply to this SYN. */
    public Optional<Boolean> accepted(byte[] reply) {
        ByteBuf in = Unpooled.wrappedBuffer(reply);
        int ip = FrameCodec.headerBytes(in);
        if (reply.length <= ip) {
            return Optional.empty();
        }
        int tcp = ip + (target.family() == Family.IPv4 ? (in.getByte(ip) & 0x0f) * 4 : IPV6_BYTES);
        if (reply.length < tcp + TCP_BYTES || in.getInt(tcp + 8) != sequence + 1) {
            return Optional.empty();
        }
        int flags = in.getByte(tcp + 13) & (SYN | RST | ACK);
        return flags == (SYN | ACK) || flags == (RST | ACK) ? Optional.of(flags == (SYN | ACK)) : Optional.empty();
    }
}
