package io.fairlead.speaker.link;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrefixesOnALinkTest {
    private static List<Subnet> subnets(String text) {
        return Stream.of(text.split(" ")).map(Subnet::parse).toList();
    }

    @ParameterizedTest
    @CsvSource({
        "2001:db8:a::5/128, 2001:db8::/32 2001:db8:a::/64, 2001:db8:a::5/64",
        "2001:db8:a::5/128, 2001:db8:b::/64, 2001:db8:a::5/128",
        "2001:db8:a::5/128 2001:db8:a::9/64, 2001:db8:a::/64, 2001:db8:a::5/128 2001:db8:a::9/64",
        "192.0.2.5/32, 2001:db8:a::/64, 192.0.2.5/32"
    })
    void aLoneAddressTakesItsSubnetFromAnOnLinkRoute(String own, String routes, String expected) {
        assertThat(LinkScanner.widened(subnets(own), subnets(routes)::stream)).isEqualTo(subnets(expected));
    }

    /** Each word is a router's number and the prefixes of one advertisement. */
    @ParameterizedTest
    @CsvSource({
        "1a 1b 1b, a",
        "1a 1b 1b 1a 1a, b",
        "1a 1b 1a 1b, ''",
        "1a 1 1 1, ''",
        "1a 2b 2b 2b, ''",
        "1a 2a 1b 1b, ''",
        "1ab 1b 1b, a"
    })
    void aPrefixIsDroppedOnceItsRoutersAdvertiseOnlyOthers(String advertisements, String dropped) {
        RouterPrefixes prefixes = new RouterPrefixes();
        for (String word : advertisements.split(" ", -1)) {
            prefixes.heard(
                    Ip.parse("fe80::" + word.charAt(0)),
                    word.substring(1)
                            .chars()
                            .mapToObj(letter -> Subnet.parse("2001:db8:%c::/64".formatted(letter)))
                            .collect(toSet()));
        }
        assertThat(prefixes.dropped().stream()
                        .map(prefix -> prefix.toString().substring(9, 10))
                        .collect(joining()))
                .isEqualTo(dropped);
    }

    @Test
    void onlyPreferredGlobalPrefixesAreReadHoweverAFrameIsCut() {
        String option = "030440c0 00000e10 %08x 00000000 %s 0000000000000000";
        byte[] frame = HexFormat.of()
                .parseHex(("00".repeat(70) + "0101020000000001"
                                + option.formatted(0, "20010db8000b0000")
                                + option.formatted(9, "fd00000000000000")
                                + option.formatted(9, "20010db8000a0000")
                                + "00".repeat(40))
                        .replace(" ", ""));
        for (int length = 0; length <= frame.length; length++) {
            assertThat(RouterAdvertisements.globalPrefixes(Arrays.copyOf(frame, length)))
                    .containsExactlyElementsOf(length < frame.length - 40 ? List.of() : subnets("2001:db8:a::/64"));
        }
    }
}
