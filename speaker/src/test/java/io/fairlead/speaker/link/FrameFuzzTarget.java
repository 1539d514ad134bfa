package io.fairlead.speaker.link;

import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.speaker.l2.Assignment;
import io.fairlead.speaker.l2.Effects;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.SpeakerMachine;
import io.fairlead.speaker.l2.Timing;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** Feeds any bytes to a speaker that holds an address of each family. Nothing may throw, and it must keep both. */
public final class FrameFuzzTarget {
    private static final List<Ip> HELD = List.of(Ip.parse("192.0.2.200"), Ip.parse("2001:db8::1:2"));
    private static final SpeakerMachine SPEAKER = holder();

    private FrameFuzzTarget() {}

    private static SpeakerMachine holder() {
        SpeakerMachine speaker = new SpeakerMachine("node", Timing.DEFAULT, new Effects() {
            @Override
            public long framesDropped(String link) {
                return 0;
            }

            @Override
            public void send(String link, Frame frame) {
                FrameCodec.encode(frame);
            }

            @Override
            public void report(Ip address, ClaimStatus status) {}

            @Override
            public void listen(String link, Ip address, boolean listening) {}

            @Override
            public BooleanSupplier catchUp(String link) {
                return () -> true;
            }

            @Override
            public void log(String decision) {}
        });
        speaker.setLinks(
                List.of(new Link(
                        "eth0",
                        Mac.parse("02:00:00:00:00:0b"),
                        List.of(Subnet.parse("192.0.2.1/24")),
                        true,
                        List.of())),
                Set.of(),
                0);
        HELD.forEach(address -> speaker.assign(
                new Assignment(address, new Placement("node", List.of(), null, 1, Map.of()), true, null, false), 0));
        LongStream.range(0, 600).forEach(speaker::tick);
        return speaker;
    }

    public static void fuzzerTestOneInput(byte[] bytes) {
        feed(bytes);
        // A fuzzer rarely guesses a checksum, and what lies behind it would go untried.
        if (bytes.length >= 58) {
            byte[] repaired = bytes.clone();
            fixChecksum(repaired);
            feed(repaired);
        }
    }

    private static void feed(byte[] bytes) {
        if (EchoRequest.decode(bytes)
                .filter(ping -> ping.reply().length > Math.max(60, bytes.length))
                .isPresent()) {
            throw new AssertionError("a reply is larger than its ping");
        }
        Frame frame = FrameCodec.decode(bytes);
        if (frame != null) {
            SPEAKER.received("eth0", frame, 600);
        }
        if (!HELD.stream().allMatch(SPEAKER::isAnswering)) {
            throw new AssertionError("a stranger's frame took an address: " + frame);
        }
    }

    static void fixChecksum(byte[] frame) {
        ByteBuf buffer = Unpooled.wrappedBuffer(frame).setShort(56, 0);
        int end = Math.min(frame.length, 54 + buffer.getUnsignedShort(18));
        buffer.setShort(56, Fields.checksum(buffer, 22, end, end - 54L + 58));
    }
}
