package io.fairlead.speaker.health;

import static java.util.Objects.requireNonNull;

import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a node that has booted, and so has lost its forwarding rules, from one whose speaker has only restarted. */
public final class Boot {
    private static final Logger LOG = LoggerFactory.getLogger(Boot.class);
    private static final int JUST_BOOTED_SECONDS = 180;

    private record Saved(String id) {}

    private Boot() {}

    static boolean isRecent() throws IOException {
        return Double.parseDouble(Files.readString(Path.of("/proc/uptime")).split(" ", 2)[0]) < JUST_BOOTED_SECONDS;
    }

    /** Whether no earlier speaker has asked since the boot. A new pod has no record of that, and goes by the uptime. */
    public static boolean claimFirstStart(Path stateFolder) {
        JsonFile<Saved> file = new JsonFile<>(stateFolder.resolve("boot.json"), Saved.class);
        Optional<String> last = file.read(saved -> requireNonNull(saved.id));
        boolean first = false;
        try {
            String id =
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
            first = last.isPresent() ? !last.get().equals(id) : isRecent();
            file.write(new Saved(id));
        } catch (IOException | UncheckedIOException failure) {
            LOG.warn("Cannot keep track of the node's boots: {}", Text.cause(failure));
        }
        return first;
    }
}
