package io.fairlead.e2e.bench;

import io.fairlead.e2e.chaos.HarmlessRun;
import io.fairlead.e2e.lab.Lab;
import java.time.Duration;

/** The run of {@code ./dev chaos --harmless 1 30}, from the image. */
final class HarmlessBench {
    private HarmlessBench() {}

    static void run(Lab lab, Scorecard card) {
        lab.fairlead.start();
        HarmlessRun.Result result = new HarmlessRun(lab, 1, System.out::println).run(Duration.ofMinutes(30));
        card.atMost(
                "connections broken in 30 minutes of harmless events",
                result.broken().size(),
                "connections",
                0);
        card.atMost("signs of a moved address in that time", result.moves().size(), "signs", 0);
        card.note("harmless events in that time", result.events().size(), "events");
    }
}
