package io.fairlead.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeapTrimmerTest {
    private static final long MB = 1 << 20;

    private final HeapTrimmer trimmer = new HeapTrimmer();

    @ParameterizedTest
    @CsvSource({"30, 41", "150, 167"})
    void aGrowingHeapIsCollectedOnceItIsAThirdOr16MbLarger(long trimmedMb, long collectedMb) {
        trimmer.trimmedTo(trimmedMb * MB);
        assertThat(LongStream.range(trimmedMb + 1, 2 * trimmedMb)
                        .filter(mb -> trimmer.isDue(mb * MB))
                        .findFirst())
                .hasValue(collectedMb);
    }

    @Test
    void whatABurstLeftIsCollectedOnceWhenItIsOver() {
        trimmer.trimmedTo(60 * MB);
        assertThat(trimmer.isDue(70 * MB)).isFalse();
        assertThat(trimmer.isDue(70 * MB)).isTrue();
        trimmer.trimmedTo(70 * MB);
        assertThat(trimmer.isDue(70 * MB)).isFalse();
    }
}
