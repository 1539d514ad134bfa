package io.fairlead.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fairlead.model.text.UserError;
import io.fairlead.speaker.l2.Timing;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpeakerCommandTest {
    @ParameterizedTest
    @CsvSource({"150ms, 150", "' 1 S ', 1000", "0.5s, 500"})
    void theFailoverTimeIsReadAsPeopleTypeIt(String typed, long ms) {
        assertThat(SpeakerCommand.timing(typed, 10)).isEqualTo(new Timing(ms, 10));
    }

    @ParameterizedTest
    @CsvSource({"150, 10, with its unit", "10ms, 10, from 50ms", "1m, 10, to 5s", "1s, 0, --burst-rate"})
    void badSettingsAreNamed(String typed, int rate, String message) {
        assertThatThrownBy(() -> SpeakerCommand.timing(typed, rate))
                .isInstanceOf(UserError.class)
                .hasMessageContaining(message);
    }
}
