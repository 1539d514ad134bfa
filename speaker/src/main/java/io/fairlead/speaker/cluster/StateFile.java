package io.fairlead.speaker.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.l2.Assignment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The speaker's last claims and partners, so that it can restart while the API server is away. */
final class StateFile {
    private static final Logger LOG = LoggerFactory.getLogger(StateFile.class);
    private static final ObjectMapper JSON = new ObjectMapper();

    /** @param status the speaker's own report, where that is newer than the API server's */
    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Claim(
            String address,
            Placement placement,
            boolean conflictCheck,
            @Nullable ClaimStatus status) {
        static Claim of(Assignment claim) {
            ClaimStatus status = claim.status() == null ? null : claim.status().withConditions(List.of());
            return new Claim(claim.address().toString(), claim.placement(), claim.conflictCheck(), status);
        }

        Assignment toAssignment() {
            return new Assignment(Ip.parse(address), requireNonNull(placement), conflictCheck, status);
        }
    }

    @JsonIgnoreProperties(ignoreUnknown = true)
    private record Content(
            List<Claim> claims, @JsonProperty("peers") Map<String, List<NodeInterface>> partners) {}

    record Saved(List<Assignment> claims, Map<String, List<NodeInterface>> partners) {}

    private final Path file;

    StateFile(Path folder) {
        file = folder.resolve("claims.json");
    }

    Optional<Saved> read() {
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            Content content = JSON.readValue(file.toFile(), Content.class);
            List<Assignment> claims =
                    content.claims.stream().map(Claim::toAssignment).toList();
            return Optional.of(new Saved(claims, Map.copyOf(content.partners)));
        } catch (IOException | RuntimeException unreadable) {
            LOG.warn("Cannot read {}, so the claims must come from the API server: {}", file, Text.cause(unreadable));
            return Optional.empty();
        }
    }

    void write(Saved saved) {
        Path next = file.resolveSibling("claims.json.next");
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            JSON.writeValue(
                    next.toFile(),
                    new Content(saved.claims.stream().map(Claim::of).toList(), saved.partners));
            Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
