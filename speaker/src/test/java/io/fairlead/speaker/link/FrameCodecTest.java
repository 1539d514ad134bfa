package io.fairlead.speaker.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.l2.Mark;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class FrameCodecTest {
    private static final Mac A = Mac.parse("02:00:00:00:00:0a");
    private static final Mac B = Mac.parse("02:00:00:00:00:0b");
    private static final Mark MARK = new Mark(Mark.Standing.SERVING, 7);
    private static final Ip V4 = Ip.parse("192.0.2.200");
    private static final Ip V6 = Ip.parse("2001:db8::1:2");
    private static final Frame SOLICITATION =
            new Frame(Frame.Kind.ASK, A, Mac.parse("33:33:ff:01:00:02"), V6, V6.plus(1), MARK);

    static Stream<Frame> frames() {
        return Stream.of(
                new Frame(Frame.Kind.ASK, A, Mac.BROADCAST, V4, V4.plus(1), null),
                new Frame(Frame.Kind.ASK, A, B, V4, null, MARK),
                new Frame(Frame.Kind.ANSWER, A, B, V4, V4.plus(1), MARK),
                new Frame(Frame.Kind.ANNOUNCE, A, Mac.BROADCAST, V4, null, MARK),
                new Frame(Frame.Kind.ANNOUNCE_AS_REPLY, A, Mac.BROADCAST, V4, null, MARK),
                new Frame(Frame.Kind.PONG, A, B, V4, V4.plus(1), null),
                new Frame(Frame.Kind.PING, A, B, V4, V4.plus(1), null),
                new Frame(Frame.Kind.PING, A, B, V4, V4.plus(1), null, new Beat(-7, Beat.Intent.SHUTTING_DOWN)),
                new Frame(Frame.Kind.PING, A, B, V6, V6.plus(1), null, new Beat(7, Beat.Intent.RESTARTING)),
                SOLICITATION,
                new Frame(Frame.Kind.ASK, A, SOLICITATION.to(), V6, null, null),
                new Frame(Frame.Kind.ANSWER, A, B, V6, V6.plus(1), MARK),
                new Frame(Frame.Kind.ANNOUNCE, A, Mac.parse("33:33:00:00:00:01"), V6, null, MARK),
                new Frame(Frame.Kind.PONG, A, B, V6, V6.plus(1), null));
    }

    @ParameterizedTest
    @MethodSource("frames")
    void whatIsEncodedDecodesAndNoPartOfItThrows(Frame frame) {
        byte[] bytes = FrameCodec.encode(frame);
        assertThat(FrameCodec.decode(bytes)).isEqualTo(frame);
        IntStream.range(0, 42)
                .forEach(length -> assertThat(FrameCodec.decode(Arrays.copyOf(bytes, length)))
                        .isNull());
    }

    @ParameterizedTest
    @MethodSource("frames")
    void aPriorityTagIsStrippedAndNoOther(Frame frame) {
        assertThat(FrameCodec.decode(tagged(frame, "81000000"))).isEqualTo(frame);
        assertThat(FrameCodec.decode(tagged(frame, "8100b000"))).isEqualTo(frame);
        assertThat(Stream.of("81000001", "8100a014", "81000800", "8100000081000014"))
                .allMatch(tag -> FrameCodec.decode(tagged(frame, tag)) == null);
        IntStream.range(0, 46)
                .forEach(length -> assertThat(FrameCodec.decode(Arrays.copyOf(tagged(frame, "81000000"), length)))
                        .isNull());
    }

    private static byte[] tagged(Frame frame, String tag) {
        String hex = HexFormat.of().formatHex(FrameCodec.encode(frame));
        return HexFormat.of().parseHex(hex.substring(0, 24) + tag + hex.substring(24));
    }

    /** Speakers of different releases meet during an upgrade, so these bytes never change. */
    @Test
    void theMarkFollowsTheArpPacket() {
        assertThat(HexFormat.of()
                        .formatHex(FrameCodec.encode(
                                new Frame(Frame.Kind.ANNOUNCE_AS_REPLY, A, Mac.BROADCAST, V4, null, MARK))))
                .isEqualTo("ffffffffffff02000000000a0806" + "0001080006040002" + "02000000000ac00002c8".repeat(2)
                        + "f10300000007" + "00".repeat(12));
    }

    @Test
    void aPingIsNetworkControlAndItsBeatFollowsTheEchoHeader() {
        Beat beat = new Beat(7, Beat.Intent.SHUTTING_DOWN);
        String ipv4 = HexFormat.of()
                .formatHex(FrameCodec.encode(new Frame(Frame.Kind.PING, A, B, V4, V4.plus(1), null, beat)));
        String ipv6 = HexFormat.of()
                .formatHex(FrameCodec.encode(new Frame(Frame.Kind.PING, A, B, V6, V6.plus(1), null, beat)));
        assertThat(ipv4).contains("080045c0", "fa1e0000f10200000007");
        assertThat(ipv6).contains("86dd6c00", "fa1e0000f10200000007");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "hop limit, 21, 254, true",
        "code, 55, 1, true",
        "checksum, 77, 9, false",
        "empty option, 79, 0, true",
        "option past the end, 87, 2, true",
        "multicast target, 62, 255, true",
        "length past the end, 19, 200, false"
    })
    void aSolicitationIsDroppedForItsBad(String fault, int offset, int value, boolean fixChecksum) {
        byte[] bytes = FrameCodec.encode(SOLICITATION);
        bytes[offset] = (byte) value;
        if (fixChecksum) {
            FrameFuzzTarget.fixChecksum(bytes);
        }
        assertThat(FrameCodec.decode(bytes)).as(fault).isNull();
    }

    @Test
    void aSolicitationWithoutItsMacOptionIsAnsweredAtTheFramesSource() {
        byte[] bytes = Arrays.copyOf(FrameCodec.encode(SOLICITATION), 78);
        bytes[19] = 24;
        FrameFuzzTarget.fixChecksum(bytes);
        assertThat(FrameCodec.decode(bytes)).extracting(Frame::from).isEqualTo(A);
    }
}
