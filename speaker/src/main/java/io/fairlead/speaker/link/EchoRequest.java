package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.link.IpPacket.Header;
import io.fairlead.speaker.link.IpPacket.Transport;
import io.netty.buffer.ByteBuf;
import java.net.InetAddress;
import java.util.Optional;

/** Somebody's ping, whole in one frame. */
record EchoRequest(IpPacket packet) {
    private static final Ip BROADCAST = Ip.parse("255.255.255.255");

    /** Empty for anything else, and for a ping whose reply would go to many machines or to none. */
    static Optional<EchoRequest> decode(byte[] frame) {
        return Optional.ofNullable(IpPacket.decode(frame))
                .filter(packet -> packet.isIcmp() && packet.isIntact() && isFromOneMachine(packet))
                .filter(packet -> packet.payload().getUnsignedByte(0) == EchoCodec.requestType(packet.family()))
                .map(EchoRequest::new);
    }

    private static boolean isFromOneMachine(IpPacket packet) {
        Ip source = packet.source();
        InetAddress sender = source.toInetAddress();
        return !packet.from().isGroup()
                && !source.equals(packet.destination())
                && !sender.isAnyLocalAddress()
                && !sender.isLoopbackAddress()
                && !sender.isMulticastAddress()
                && !source.equals(BROADCAST);
    }

    int identifierAndSequence() {
        return packet.payload().getInt(4);
    }

    byte[] reply() {
        ByteBuf icmp = Fields.icmp(EchoCodec.replyType(packet.family()), identifierAndSequence())
                .writeBytes(packet.payload().skipBytes(8));
        return Header.usual(Transport.icmpOf(packet.family()))
                .frame(packet.to(), packet.from(), packet.destination(), packet.source(), icmp);
    }
}
