package io.fairlead.api.v1beta1;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fairlead.model.claim.MoveCause;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An address's last moves, and what placement must remember of the latest. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record MoveHistory(
        @JsonPropertyDescription(
                "The node that a user last moved the address to. While it is there, no preference moves it.")
        @Nullable
        String requestedNode,

        @JsonPropertyDescription(
                "The cordoned node that the address has just left. Among equals, its next move goes there.")
        @Nullable
        String drainedNode,

        @JsonPropertyDescription("The last eight moves, the newest first.")
        List<Move> moves) {

    public static final MoveHistory NONE = new MoveHistory(null, null, List.of());
    public static final int KEPT = 8;

    public MoveHistory {
        moves = requireNonNullElse(moves, List.of());
    }

    public MoveHistory then(Move move) {
        return new MoveHistory(
                move.cause().equals(MoveCause.Requested.name()) ? move.to() : null,
                move.cause().equals(MoveCause.Cordoned.name()) ? move.from() : null,
                Stream.concat(Stream.of(move), moves.stream()).limit(KEPT).toList());
    }

    /** Whether the last move left the address with no node. */
    public boolean endsNowhere() {
        return !moves.isEmpty() && moves.getFirst().to() == null;
    }
}
