package io.fairlead.speaker.link;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.dhcp.DhcpCodec;
import io.fairlead.speaker.dhcp.Query;
import io.fairlead.speaker.dhcp.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DhcpCodecTest {
    static final Mac CLIENT = Mac.parse("02:00:00:00:00:aa");
    static final Mac ROUTER = Mac.parse("02:00:00:00:00:01");
    static final Ip SERVER = Ip.parse("192.0.2.1");
    static final Ip ADDRESS = Ip.parse("192.0.2.50");
    static final int TRANSACTION_AT = 46;
    static final String ACK = "350105 3604c0000201 330400000e10 ff";

    /** A server's frame, with these options in hex. */
    static byte[] reply(String options) {
        byte[] message = HexFormat.of()
                .parseHex(("02010600 00000007 00008000 00000000 c0000232 00000000 00000000 0200000000aa"
                                + "00".repeat(202) + "63825363" + options)
                        .replace(" ", ""));
        String headers = "ffffffffffff 020000000001 0800 4500%04x 00000000 40110000 c0000201 ffffffff 00430044 %04x0000"
                .formatted(message.length + 28, message.length + 8);
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(HexFormat.of().parseHex(headers.replace(" ", "")), message));
    }

    @Test
    void optionsMayComeInAnyOrderAmongPaddingAndUnknownOnes() {
        assertThat(DhcpCodec.decode(reply("00 3a0400000708 fc00 3304ffffffff 00 3604c0000201 350102 ff 3b04")))
                .contains(new Reply(Reply.Kind.OFFER, 7, CLIENT, ROUTER, SERVER, ADDRESS, 0xffff_ffffL, 1800, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "350105",
                "3604c0000201",
                "350101 3604c0000201",
                "350105 3602c000",
                "350105 3604c0000201 3304ff",
                "350105 3604c0000201 33"
            })
    void aReplyWithoutATypeAndAServerOrThatIsCutShortIsDropped(String options) {
        assertThat(DhcpCodec.decode(reply(options))).isEmpty();
    }

    @Test
    void aPriorityTagIsLookedThroughAndAnotherVlansIsNot() {
        byte[] plain = reply(ACK);
        for (int vlan : new int[] {0, 7}) {
            ByteBuf tagged = Unpooled.buffer()
                    .writeBytes(plain, 0, 12)
                    .writeShort(0x8100)
                    .writeShort(0xa000 | vlan)
                    .writeBytes(plain, 12, plain.length - 12);
            assertThat(DhcpCodec.decode(ByteBufUtil.getBytes(tagged)).isPresent())
                    .isEqualTo(vlan == 0);
        }
    }

    @Test
    void aRenewalGoesToItsServerFromTheNodeAndNamesNeitherServerNorAddressInAnOption() {
        Mac node = Mac.parse("02:00:00:00:00:0b");
        String frame = HexFormat.of()
                .formatHex(DhcpCodec.encode(
                        new Query(Query.Kind.REQUEST, 7, 300, CLIENT, ADDRESS, null, SERVER, ROUTER, "web"), node));
        assertThat(frame)
                .startsWith("020000000001" + "02000000000b")
                .contains(
                        "c0000232c000020100440043",
                        "00000007" + "012c" + "8000c0000232",
                        "63825363" + "350103" + "3d07010200000000aa" + "0c03776562" + "3703013a3b" + "ff");
    }
}
