package io.fairlead.speaker.health;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("linux")
class BootTest {
    @Test
    void onlyTheFirstStartAfterABootCounts(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("boot.json"), "{\"id\": \"an earlier boot\"}");
        assertThat(Boot.claimFirstStart(folder)).isTrue();
        assertThat(Boot.claimFirstStart(folder)).isFalse();
    }
}
