package io.fairlead.kube.state;

import static java.util.Objects.requireNonNull;

import io.fairlead.kube.readers.Json;
import io.fairlead.model.text.Text;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file that is replaced whole, and so is still readable after a power cut. */
public record JsonFile<T>(Path file, Class<T> type) {
    private static final Logger LOG = LoggerFactory.getLogger(JsonFile.class);

    /** Empty if it is missing or damaged, which {@code check} may also find by throwing. */
    public <R> Optional<R> read(Function<T, R> check) {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            return Optional.of(check.apply(Json.MAPPER.readValue(file.toFile(), type)));
        } catch (IOException | RuntimeException unreadable) {
            LOG.warn("Cannot read {}, and will start without it: {}", file, Text.cause(unreadable));
            return Optional.empty();
        }
    }

    public void write(T content) {
        replace(file, out -> Json.MAPPER.writeValue(out, content));
    }

    /** Writes a file's bytes. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Replaces a file of any format in the same safe way. */
    public static void replace(Path file, Content content) {
        Path next = file.resolveSibling(file.getFileName() + ".next");
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            // It may hold a password.
            Files.deleteIfExists(next);
            Files.createFile(next, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            try (OutputStream out = new BufferedOutputStream(new FileOutputStream(next.toFile()))) {
                content.writeTo(out);
            }
            try (FileChannel written = FileChannel.open(next, StandardOpenOption.WRITE)) {
                written.force(true);
            }
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
