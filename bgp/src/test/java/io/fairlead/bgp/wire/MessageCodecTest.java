package io.fairlead.bgp.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.bgp.bfd.BfdPacket;
import io.fairlead.bgp.bfd.BfdState;
import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.message.Message;
import io.fairlead.bgp.message.Open;
import io.fairlead.bgp.message.Update;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.routing.RouteCommunity;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageCodecTest {
    private static final Open OPEN = new Open(
            4_200_000_000L,
            90,
            Ip.parse("10.0.0.1"),
            Set.of(Family.values()),
            true,
            true,
            new Open.Restart(true, 18, false));

    private static ByteBuf encode(Message message) {
        ByteBuf out = Unpooled.buffer();
        MessageCodec.encode(message, out);
        return out;
    }

    @Test
    void aMessageIsReadOnlyOnceItHasAllCome() throws ProtocolError {
        ByteBuf whole = encode(OPEN);
        for (int length = 0; length < whole.readableBytes(); length++) {
            assertThat(MessageCodec.decode(whole.slice(0, length))).isNull();
        }
        assertThat(MessageCodec.decode(whole)).isEqualTo(OPEN);
        assertThat(whole.isReadable()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "3, 0, 1, 1",
        "16, 17, 1, 2",
        "17, 20, 1, 2",
        "18, 9, 1, 3",
        "19, 3, 2, 1",
        "28, 1, 2, 0",
        "29, 1, 2, 4",
        "32, 99, 2, 0"
    })
    void eachFaultGetsItsOwnNotification(int at, int value, int code, int subcode) {
        assertThatThrownBy(() -> MessageCodec.decode(encode(OPEN).setByte(at, value)))
                .hasMessageContaining("NOTIFICATION %d/%d", code, subcode);
    }

    @Test
    void aRouterWithoutLargeAsNumbersGetsTheTruePathBesideTheStandIn() {
        var update = new Update.Announce(
                Family.IPv4,
                List.of(Subnet.parse("192.0.2.77/26")),
                Attributes.NONE,
                70_000L,
                false,
                List.of(Ip.parse("10.0.0.2")));
        assertThat(ByteBufUtil.hexDump(encode(update).skipBytes(19)))
                .isEqualTo("0000 001b 40010100 4002040201 5ba0 400304 0a000002 c01106020100011170 1a c0000240"
                        .replace(" ", ""));
    }

    @ParameterizedTest
    @ValueSource(strings = {"10.0.0.1", "2001:db8::1"})
    void theLargestAttributesAndManyPrefixesStillFitInMessages(String first) throws ProtocolError {
        Ip address = Ip.parse(first);
        Set<RouteCommunity> communities = IntStream.range(0, Attributes.MOST_COMMUNITIES)
                .mapToObj(each -> RouteCommunity.parse("large:1:2:" + each))
                .collect(toSet());
        ByteBuf out = encode(new Update.Announce(
                address.family(),
                IntStream.range(0, 5_000)
                        .mapToObj(each ->
                                new Subnet(address.plus(each), address.family().bits()))
                        .toList(),
                new Attributes(1L, 2L, communities, 3, 0),
                70_000L,
                false,
                List.of(address, address)));
        int messages = 0;
        for (; out.isReadable(); messages++) {
            assertThat(MessageCodec.decode(out)).isEqualTo(new Message.Ignored());
        }
        assertThat(messages).isBetween(20, 100);
    }

    @Test
    void jazzerFindsNothingInAShortSeededRun(@TempDir Path corpus) throws Exception {
        Files.write(corpus.resolve("open"), ByteBufUtil.getBytes(encode(OPEN).skipBytes(18)));
        Files.write(corpus.resolve("farewell"), new byte[] {3, 6, 2, 1, 'x'});
        Files.write(
                corpus.resolve("bfd"),
                ByteBufUtil.getBytes(
                        BfdCodec.encode(new BfdPacket(BfdState.Up, 0, true, false, 3, 1, 2, 3, 4), Unpooled.buffer())));
        Process jazzer = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + WireFuzzTarget.class.getName(),
                        "--instrumentation_includes=io.fairlead.**",
                        "--custom_hook_includes=io.fairlead.**",
                        "-seed=1",
                        "-runs=" + Integer.getInteger("fuzzRuns", 50_000),
                        "-max_len=256",
                        corpus.toString())
                .directory(new File("target"))
                .redirectErrorStream(true)
                .start();
        String output = new String(jazzer.getInputStream().readAllBytes(), UTF_8);
        assertThat(jazzer.waitFor()).as(output).isZero();
        assertThat(output).contains("Instrumented io.fairlead.bgp.wire.OpenCodec", "Done ");
    }
}
