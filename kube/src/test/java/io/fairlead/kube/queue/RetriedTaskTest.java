package io.fairlead.kube.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class RetriedTaskTest {
    private final Semaphore begun = new Semaphore(0);
    private final Semaphore mayEnd = new Semaphore(0);
    private final Semaphore interrupted = new Semaphore(0);

    private void block() {
        begun.release();
        try {
            mayEnd.acquire();
        } catch (InterruptedException stopped) {
            interrupted.release();
        }
    }

    private void assertBegins(int runs) throws InterruptedException {
        assertThat(begun.tryAcquire(runs, 30, SECONDS)).isTrue();
        assertThat(begun.tryAcquire(50, MILLISECONDS)).as("one run more").isFalse();
    }

    @Test
    void requestsWaitForTheStartAndForTheRunBeforeAndAreMerged() throws InterruptedException {
        try (RetriedTask task = new RetriedTask("work", Duration.ZERO, this::block)) {
            task.request();
            task.request();
            assertBegins(0);
            task.start();
            assertBegins(1);
            task.request();
            task.request();
            assertBegins(0);
            mayEnd.release(10);
            assertBegins(1);
        }
    }

    @Test
    void blockedTasksHoldUpNoOther() throws InterruptedException {
        List<RetriedTask> tasks = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            tasks.add(RetriedTask.every(Duration.ofMillis(1), "wait", this::block));
        }
        assertBegins(40);
        tasks.forEach(RetriedTask::close);
    }

    @Test
    void closingInterruptsTheRunAndAllowsNoOther() throws InterruptedException {
        RetriedTask task = RetriedTask.every(Duration.ofMillis(1), "wait", this::block);
        assertBegins(1);
        task.close();
        task.request();

        assertThat(interrupted.tryAcquire(30, SECONDS)).isTrue();
        assertBegins(0);
    }

    @Test
    void aFailureIsTriedAgainAndLoggedOnce() {
        PrintStream err = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        AtomicInteger runs = new AtomicInteger();
        try (RetriedTask task = new RetriedTask("count", Duration.ZERO, () -> {
            if (runs.incrementAndGet() < 3) {
                throw new IllegalStateException("no server");
            }
        })) {
            task.start();
            task.request();
            await().until(() -> runs.get() == 3);
        } finally {
            System.setErr(err);
        }
        assertThat(log.toString(UTF_8)).containsOnlyOnce("Cannot count, and will keep trying: no server");
    }

    @Test
    void aPeriodicTaskOutlivesAnError() {
        AtomicInteger runs = new AtomicInteger();
        try (var _ = RetriedTask.every(Duration.ofMillis(1), "count", () -> {
            if (runs.incrementAndGet() % 2 == 0) {
                throw new AssertionError("a bug");
            }
        })) {
            await().until(() -> runs.get() > 10);
        }
    }
}
