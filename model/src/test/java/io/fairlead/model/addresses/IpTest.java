package io.fairlead.model.addresses;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpTest {
    @ParameterizedTest
    @CsvSource({"192.0.2.1, 192.0.2.1", "2001-db8-0-0-0-0-0-a, 2001:db8::a"})
    void aClaimsNameGivesItsAddress(String name, String address) {
        assertThat(Ip.fromResourceName(name)).isEqualTo(Ip.parse(address));
    }

    @ParameterizedTest
    @ValueSource(strings = {"192.0.2.01", "192.0.513", "3221225985", "2001-db8--a", "web", "web.example"})
    void noOtherSpellingNamesAClaim(String name) {
        assertThatIllegalArgumentException().isThrownBy(() -> Ip.fromResourceName(name));
    }
}
