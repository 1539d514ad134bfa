package io.fairlead.kube.queue;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ChoresTest {
    @Test
    void aTaskThatThrowsIsRunAgain() {
        AtomicInteger runs = new AtomicInteger();
        try (Chores chores = new Chores()) {
            chores.every(Duration.ofMillis(1), "count", () -> {
                throw new IllegalStateException("run " + runs.incrementAndGet());
            });
            await().atMost(Duration.ofSeconds(30)).until(() -> runs.get() > 2);
        }
    }
}
