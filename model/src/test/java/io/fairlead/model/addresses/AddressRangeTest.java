package io.fairlead.model.addresses;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AddressRangeTest {
    @ParameterizedTest
    @CsvSource({
        "192.0.2.81 - 192.0.2.99, 192.0.2.81-192.0.2.99, 19",
        "' 192.0.2.254 ', 192.0.2.254, 1",
        "192.0.2.254-192.0.2.254, 192.0.2.254, 1",
        "192.0.2.254/32, 192.0.2.254, 1",
        "2001:DB8::000A/128, 2001:db8::a, 1",
        "192.0.2.126/29, 192.0.2.120-192.0.2.127, 8",
        "192.0.2.0 / 30, 192.0.2.0-192.0.2.3, 4",
        "10.0.0.1-10.0.1.255, 10.0.0.1-10.0.1.255, 511",
        "::ffff:192.0.2.1, 192.0.2.1, 1",
        "2001:db8::/64, 2001:db8::-2001:db8::ffff:ffff:ffff:ffff, 18446744073709551616"
    })
    void readsEntriesAsPeopleTypeThem(String typed, String canonical, BigInteger size) {
        AddressRange range = AddressRange.parse(typed);
        assertThat(range).hasToString(canonical);
        assertThat(range.size()).isEqualTo(size);
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.6-192.0.2.5, write 192.0.2.5-192.0.2.6",
        "192.0.2.1-2001:db8::1, mixes IPv4 and IPv6",
        "192.0.2.010, leading zeros",
        "192.0.2.10-20, \"20\" is not an IP address",
        "192.0.2, is not an IP address",
        "192.0.2.256, is not an IP address",
        "192.0.2.*, is not an IP address",
        "fe80::1%eth0, is not an IP address",
        "'', is not an IP address",
        "192.0.2.0/33, longer than 32 bits",
        "192.0.2.0/255.255.255.0, is not a CIDR",
        "1.1.1.1-1.1.1.2-1.1.1.3, more than one dash"
    })
    void namesWhatIsWrong(String typed, String cause) {
        assertThatThrownBy(() -> AddressRange.parse(typed)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1, 192.0.2.1", "2001:DB8::000a, 2001-db8-0-0-0-0-0-a", "fd00::, fd00-0-0-0-0-0-0-0"})
    void claimNamesAreDnsNames(String address, String name) {
        assertThat(Ip.parse(address).resourceName()).isEqualTo(name);
    }

    @Test
    void hostileTextStaysOnOneShortLine() {
        assertThatThrownBy(() -> Ip.parse("a\nERROR \u001b[31m" + "x".repeat(10_000)))
                .message()
                .doesNotContain("\n", "\u001b")
                .hasSizeLessThan(150);
    }
}
