package io.fairlead.speaker.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.speaker.l2.Frame;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrameFuzzTest {
    @Test
    void jazzerFindsNothingInAShortSeededRun(@TempDir Path corpus) throws Exception {
        for (Frame frame : FrameCodecTest.frames().toList()) {
            Files.write(corpus.resolve("seed" + corpus.toFile().list().length), FrameCodec.encode(frame));
        }
        Process jazzer = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + FrameFuzzTarget.class.getName(),
                        "--instrumentation_includes=io.fairlead.**",
                        // Otherwise hooking every library takes longer than the fuzzing.
                        "--custom_hook_includes=io.fairlead.**",
                        "-seed=1",
                        "-runs=" + Integer.getInteger("fuzzRuns", 200_000),
                        "-max_len=256",
                        corpus.toString())
                .directory(new File("target"))
                .redirectErrorStream(true)
                .start();
        String output = new String(jazzer.getInputStream().readAllBytes(), UTF_8);
        assertThat(jazzer.waitFor()).as(output).isZero();
        assertThat(output).contains("Instrumented io.fairlead.speaker.link.Icmp6Codec", "Done ");
    }
}
