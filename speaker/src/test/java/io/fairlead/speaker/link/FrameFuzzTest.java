package io.fairlead.speaker.link;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrameFuzzTest {
    @Test
    void jazzerFindsNothingInArpNdpOrPing(@TempDir Path corpus) throws Exception {
        assertThat(fuzz(
                        FrameFuzzTarget.class,
                        256,
                        FrameCodecTest.frames().map(FrameCodec::encode).toList(),
                        corpus))
                .contains("Instrumented io.fairlead.speaker.link.NdpCodec", "Done ");
    }

    @Test
    void jazzerFindsNothingInDhcp(@TempDir Path corpus) throws Exception {
        assertThat(fuzz(DhcpFuzzTarget.class, 400, List.of(DhcpCodecTest.reply(DhcpCodecTest.ACK)), corpus))
                .contains("Instrumented io.fairlead.speaker.dhcp.Grant", "Done ");
    }

    /** Returns the output of a short seeded run. */
    private static String fuzz(Class<?> target, int longest, List<byte[]> seeds, Path corpus) throws Exception {
        for (byte[] seed : seeds) {
            Files.write(corpus.resolve("seed" + corpus.toFile().list().length), seed);
        }
        Process jazzer = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + target.getName(),
                        "--instrumentation_includes=io.fairlead.**",
                        // Otherwise hooking every library takes longer than the fuzzing.
                        "--custom_hook_includes=io.fairlead.**",
                        "-seed=1",
                        "-runs=" + Integer.getInteger("fuzzRuns", 200_000),
                        "-max_len=" + longest,
                        corpus.toString())
                .directory(new File("target"))
                .redirectErrorStream(true)
                .start();
        String output = new String(jazzer.getInputStream().readAllBytes(), UTF_8);
        assertThat(jazzer.waitFor()).as(output).isZero();
        return output;
    }
}
