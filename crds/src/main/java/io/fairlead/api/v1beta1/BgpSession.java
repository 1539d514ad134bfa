package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fairlead.api.Reason;
import io.fairlead.model.addresses.Family;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BgpSession(
        @Required @JsonPropertyDescription("The node.") String node,
        @Required @JsonPropertyDescription("The BGPPeer.") String peer,

        @Required @JsonPropertyDescription("Connecting lasts only until the first attempt has a result.")
        State state,

        @JsonPropertyDescription("The IP families that an established session carries.")
        List<Family> families,

        @JsonPropertyDescription("The state of BFD: Up, Init, Down or AdminDown. Unset without BFD.") @Nullable
        String bfd,

        @JsonPropertyDescription("What is wrong, as one word for programs.") @Nullable
        String reason,

        @JsonPropertyDescription("The cause and the cure, for people.") @Nullable
        String message) {

    /** For a speaker to see a change, and for its report to reach the operator. */
    public static final long REPORT_MS = 5_000;

    public BgpSession {
        families = requireNonNullElse(families, List.of());
    }

    public enum State {
        Established,
        Connecting,
        Down
    }

    public static BgpSession connecting(String node, String peer) {
        return new BgpSession(node, peer, State.Connecting, List.of(), null, null, null);
    }

    public static BgpSession down(String node, String peer, Reason reason, String message) {
        return new BgpSession(node, peer, State.Down, List.of(), null, reason.name(), message);
    }

    public BgpSession because(Reason cause, String words) {
        return new BgpSession(node, peer, state, families, bfd, cause.name(), words);
    }

    public boolean carries(Family family) {
        return state == State.Established && families.contains(family);
    }

    public boolean hasBfdUp() {
        return "Up".equals(bfd);
    }
}
