package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.DhcpServer;
import io.fairlead.e2e.lab.Io;
import io.fairlead.e2e.lab.Lab;
import io.fairlead.e2e.lab.Router;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Harmless events from a seed, one at a time, under connections that must all survive. */
public final class HarmlessRun {
    /** Longer than a takeover takes to show, and than two stalls need between them to be two. */
    private static final Duration REST = Duration.ofSeconds(2);

    /** Each broken connection and each sign of a move is told in words. */
    public record Result(List<HarmlessEvent> events, List<String> broken, List<String> moves) {
        public List<String> harm() {
            return Stream.concat(broken.stream(), moves.stream()).toList();
        }
    }

    private final Lab lab;
    private final Router.Make router;
    private final DhcpServer.Make dhcpServer;
    private final Random random;
    private final Consumer<String> log;
    private final List<HarmlessEvent> events = new ArrayList<>();

    public HarmlessRun(Lab lab, long seed, Consumer<String> log) {
        this.lab = lab;
        // Six seeds in a row give every pair.
        router = inTurn(List.of(Router.Make.values()), seed);
        dhcpServer = inTurn(List.of(DhcpServer.Make.values()), seed);
        this.random = new Random(seed);
        this.log = Chaos.withTime(log);
    }

    private static <T> T inTurn(List<T> makes, long seed) {
        return makes.get(Math.floorMod(seed, makes.size()));
    }

    /** Setting up is not counted in the time, and the opening and the last event are finished. */
    public Result run(Duration time) {
        log.accept("The router is %s, and the DHCP server %s".formatted(router, dhcpServer));
        try (Stage stage = new Stage(lab, router, dhcpServer, random, log)) {
            stage.set();
            stage.witness.check();
            Instant end = Instant.now().plus(time);
            EnumSet<HarmlessEvent> opening = HarmlessEvent.opening();
            opening.forEach(event -> play(event, stage));
            stage.leaveToChance();
            // Dealt like cards, so that none waits long for its turn.
            List<HarmlessEvent> deck = shuffled(EnumSet.complementOf(opening));
            while (Instant.now().isBefore(end)) {
                play(deck.removeLast(), stage);
                if (deck.isEmpty()) {
                    deck = shuffled(EnumSet.allOf(HarmlessEvent.class));
                }
            }
            return new Result(List.copyOf(events), List.copyOf(stage.witness.broken), List.copyOf(stage.witness.moves));
        }
    }

    private List<HarmlessEvent> shuffled(EnumSet<HarmlessEvent> kinds) {
        List<HarmlessEvent> deck = new ArrayList<>(kinds);
        Collections.shuffle(deck, random);
        return deck;
    }

    private void play(HarmlessEvent event, Stage stage) {
        stage.routers.awaitSessions();
        stage.witness.awaitCalm();
        log.accept(event.name());
        events.add(event);
        event.happen(stage);
        Io.pause(REST);
        stage.witness.check();
        stage.balancers.removeEndedPods();
    }
}
