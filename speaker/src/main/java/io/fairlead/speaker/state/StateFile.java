package io.fairlead.speaker.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.kube.state.JsonFile;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.l2.Assignment;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The speaker's last claims and partners, so that it can restart while the API server is away. */
final class StateFile {

    /** @param status the speaker's own report, where that is newer than the API server's */
    private record Claim(
            String address,
            Placement placement,
            boolean conflictCheck,
            @Nullable ClaimStatus status,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean routedOnly) {
        static Claim of(Assignment claim) {
            ClaimStatus status = claim.status() == null ? null : claim.status().withConditions(List.of());
            return new Claim(
                    claim.address().toString(), claim.placement(), claim.conflictCheck(), status, claim.routedOnly());
        }

        Assignment toAssignment() {
            return new Assignment(Ip.parse(address), requireNonNull(placement), conflictCheck, status, routedOnly);
        }
    }

    private record Content(
            List<Claim> claims, @JsonProperty("peers") Map<String, List<NodeInterface>> partners) {}

    record Saved(List<Assignment> claims, Map<String, List<NodeInterface>> partners) {}

    private final JsonFile<Content> file;

    StateFile(Path folder) {
        file = new JsonFile<>(folder.resolve("claims.json"), Content.class);
    }

    Optional<Saved> read() {
        return file.read(content ->
                new Saved(content.claims.stream().map(Claim::toAssignment).toList(), Map.copyOf(content.partners)));
    }

    void write(Saved saved) {
        file.write(new Content(saved.claims.stream().map(Claim::of).toList(), saved.partners));
    }
}
