package io.fairlead.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.text.UserError;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.UUID;

/** Keeps a machine to one tunnel for each cluster, because two would take each other's writing for their own. */
final class TunnelLock {
    private TunnelLock() {}

    /** Held until the file is closed. The system frees it after a crash too. */
    static FileChannel take(String cluster) throws IOException {
        String cache = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
        Path folder = (cache.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(cache))
                .resolve("fairlead");
        Path file = Files.createDirectories(folder)
                .resolve("tunnel-" + UUID.nameUUIDFromBytes(cluster.getBytes(UTF_8)) + ".lock");
        FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (channel.tryLock() == null) {
            channel.close();
            throw new UserError(
                    "A tunnel to " + cluster + " already runs on this machine. Use that one, or stop it first.");
        }
        return channel;
    }
}
