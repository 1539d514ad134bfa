package io.fairlead.model.claim;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An address's last moves, the newest first. Its claim keeps them in an annotation, one to a line. */
public record MoveHistory(List<Move> moves) {
    public static final MoveHistory NONE = new MoveHistory(List.of());

    private static final int KEPT = 8;
    private static final String NO_NODE = "-";
    /** A later release may add fields at the end. */
    private static final Pattern LINE = Pattern.compile("(\\S+) ([a-z0-9.-]+) ([a-z0-9.-]+) (\\w+)( .*)?");

    /** A line that was spoilt by hand is left out, and costs nothing else. */
    public static MoveHistory parse(@Nullable String text) {
        return text == null
                ? NONE
                : new MoveHistory(
                        text.lines().limit(KEPT).flatMap(MoveHistory::read).toList());
    }

    private static Stream<Move> read(String line) {
        Matcher fields = LINE.matcher(line.strip());
        try {
            return fields.matches()
                    ? Stream.of(new Move(
                            Instant.parse(fields.group(1)),
                            node(fields.group(2)),
                            node(fields.group(3)),
                            fields.group(4)))
                    : Stream.empty();
        } catch (DateTimeParseException spoilt) {
            return Stream.empty();
        }
    }

    private static @Nullable String node(String field) {
        return field.equals(NO_NODE) ? null : field;
    }

    public MoveHistory then(Move move) {
        Move stored = new Move(move.at().truncatedTo(ChronoUnit.SECONDS), move.from(), move.to(), move.cause());
        return new MoveHistory(
                Stream.concat(Stream.of(stored), moves.stream()).limit(KEPT).toList());
    }

    /** Whether the last move left the address with no node. */
    public boolean endsNowhere() {
        return !moves.isEmpty() && moves.getFirst().to() == null;
    }

    /** The node that the last move went to, if a user asked for it. */
    public @Nullable String requestedNode() {
        return lastIf(MoveCause.Requested).map(Move::to).orElse(null);
    }

    /** The node that the last move left, if it was cordoned. */
    public @Nullable String drainedNode() {
        return lastIf(MoveCause.Cordoned).map(Move::from).orElse(null);
    }

    public Optional<Move> lastIf(MoveCause cause) {
        return moves.stream()
                .limit(1)
                .filter(move -> move.cause().equals(cause.name()))
                .findFirst();
    }

    public String toText() {
        return moves.stream()
                .map(move -> String.join(
                        " ",
                        move.at().toString(),
                        requireNonNullElse(move.from(), NO_NODE),
                        requireNonNullElse(move.to(), NO_NODE),
                        move.cause()))
                .collect(joining("\n"));
    }
}
