package io.fairlead.model.addresses;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NonHostTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.11/24, 192.0.2.0 192.0.2.255",
        "192.0.2.70/26, 192.0.2.64 192.0.2.127",
        "198.18.0.11/16, 198.18.0.0 198.18.255.255",
        "192.0.2.5/30, 192.0.2.4 192.0.2.7",
        "192.0.2.5/31, ''",
        "192.0.2.5/32, ''",
        "2001:db8::11/64, 2001:db8::",
        "2001:db8::5/126, 2001:db8::4",
        "2001:db8::5/127, ''",
        "2001:db8::5/128, ''"
    })
    void eachSubnetKeepsItsOwnEnds(String subnet, String expected) {
        assertThat(NonHost.among(List.of(Subnet.parse(subnet)), List.of(), List.of()).keySet().stream()
                        .sorted()
                        .map(Ip::toString)
                        .collect(joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void anUnknownPrefixPutsOnlyThePossibleEndsInDoubtAndAKnownOneWins() {
        Map<Ip, NonHost> found =
                NonHost.among(List.of(Subnet.parse("192.0.2.130/25")), List.of(), List.of(Ip.parse("192.0.2.11")));

        assertThat(found.get(Ip.parse("192.0.2.255")).certain()).isTrue();
        assertThat(found.get(Ip.parse("192.0.2.127")).certain()).isFalse();
        assertThat(found).doesNotContainKeys(Ip.parse("192.0.2.191"), Ip.parse("198.51.100.255"));
    }
}
