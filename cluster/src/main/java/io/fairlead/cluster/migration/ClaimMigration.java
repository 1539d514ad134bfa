package io.fairlead.cluster.migration;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Move;
import io.fairlead.api.v1beta1.MoveHistory;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The annotations in which earlier releases kept what a claim's spec now says. They are still written for people. That
 * also saves the facts while a CRD that has not been upgraded drops the fields.
 */
public final class ClaimMigration {

    private static final String NO_NODE = "-";
    private static final Pattern MOVE = Pattern.compile("(\\d{4}-\\S+) ([a-z0-9.-]+) ([a-z0-9.-]+) (\\w+)( .*)?");

    private ClaimMigration() {}

    /** The spec with its past. Annotations count only for a spec that tells of none. */
    public static ClaimSpec specOf(ClaimSpec stored, Map<String, String> annotations) {
        if (annotations.isEmpty() || stored.provisional() || stored.reserved() || stored.history() != null) {
            return stored;
        }
        List<Move> moves = annotations
                .getOrDefault(Names.MOVES, "")
                .lines()
                .limit(MoveHistory.KEPT)
                .flatMap(ClaimMigration::move)
                .toList();
        MoveHistory history = MoveHistory.NONE;
        for (Move move : moves.reversed()) {
            history = history.then(move);
        }
        return stored.withPast(
                annotations.containsKey(Names.PROVISIONAL), annotations.containsKey(Names.RESERVED), history);
    }

    /** A line that was spoilt by hand is left out, and costs nothing else. */
    private static Stream<Move> move(String line) {
        Matcher fields = MOVE.matcher(line.strip());
        try {
            return fields.matches()
                    ? Stream.of(Move.of(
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

    public static Map<String, String> annotationsOf(ClaimSpec spec) {
        Map<String, String> annotations = new TreeMap<>();
        if (spec.provisional()) {
            annotations.put(Names.PROVISIONAL, "true");
        }
        if (spec.reserved()) {
            annotations.put(Names.RESERVED, "true");
        }
        if (spec.history() != null) {
            annotations.put(
                    Names.MOVES,
                    spec.history().moves().stream().map(ClaimMigration::line).collect(joining("\n")));
        }
        return annotations;
    }

    private static String line(Move move) {
        return String.join(
                " ",
                move.time(),
                requireNonNullElse(move.from(), NO_NODE),
                requireNonNullElse(move.to(), NO_NODE),
                move.cause());
    }
}
