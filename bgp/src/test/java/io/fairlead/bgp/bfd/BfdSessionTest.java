package io.fairlead.bgp.bfd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two sessions on a simulated link. */
class BfdSessionTest {
    private final class Side {
        final List<BfdPacket> inbox = new ArrayList<>();
        final List<Long> failedAt = new ArrayList<>();
        final BfdSession session;
        Side other;
        boolean paused;

        Side(int number, int intervalMs, boolean passive) {
            session = new BfdSession(
                    number,
                    new BfdSettings(intervalMs, intervalMs, 3, passive, false, 254),
                    new Random(number),
                    packet -> {
                        sentCount++;
                        if (!cut) {
                            other.inbox.add(packet);
                        }
                    },
                    () -> failedAt.add(now),
                    now);
        }

        /** The timer first, which is the worse order. */
        void run() {
            if (!paused) {
                if (session.dueMs() <= now) {
                    session.tick(now);
                }
                inbox.forEach(packet -> session.received(packet, now));
                inbox.clear();
            }
        }
    }

    private long now;
    private int sentCount;
    private boolean cut;
    private final Side node = new Side(1, 50, false);
    private final Side router = new Side(2, 100, true);

    @BeforeEach
    void comeUp() {
        node.other = router;
        router.other = node;
        pass(1_520);
        assertThat(List.of(node.session.state(), router.session.state())).containsOnly(BfdState.Up);
    }

    private void pass(long ms) {
        for (long end = now + ms; now < end; now++) {
            node.run();
            router.run();
        }
    }

    @Test
    void theSlowerSideSetsThePaceAndACutIsFoundWithinThreeIntervals() {
        sentCount = 0;
        pass(60_000);
        assertThat(sentCount).isBetween(1_200, 1_600);
        assertThat(node.failedAt).isEmpty();
        long cutAt = now;
        cut = true;
        pass(1_000);
        assertThat(node.failedAt)
                .singleElement()
                .satisfies(at -> assertThat(at - cutAt).isBetween(200L, 302L));
        sentCount = 0;
        pass(30_000);
        assertThat(sentCount).as("while it is down, and the router is passive").isBetween(30, 40);
        cut = false;
        pass(1_100);
        assertThat(node.session.state()).isEqualTo(BfdState.Up);
    }

    @Test
    void aSideThatWasHeldUpReadsWhatHasComeBeforeItJudges() {
        pass(1_000);
        node.paused = true;
        // Only the node's own silence is hidden from the router.
        for (int i = 0; i < 10; i++) {
            router.inbox.add(new BfdPacket(BfdState.Up, 0, false, false, 3, 1, 2, 50_000, 50_000));
            pass(100);
        }
        node.paused = false;
        pass(1_000);
        assertThat(node.failedAt).isEmpty();
    }

    @Test
    void turningBfdOffIsNoFailure() {
        router.session.turnOff();
        pass(10_000);
        assertThat(node.session.state()).isEqualTo(BfdState.Down);
        assertThat(node.failedAt).isEmpty();
    }

    @Test
    void theNextProcessTakesUpASuspendedSessionAndTheRouterSeesNoFailure() {
        node.session.suspend(18);
        node.paused = true;
        pass(17_000);
        Side next = new Side(9, 50, false);
        next.other = router;
        router.other = next;
        for (long end = now + 2_000; now < end; now++) {
            next.run();
            router.run();
            assertThat(router.session.state()).isEqualTo(BfdState.Up);
        }
        assertThat(next.session.state()).isEqualTo(BfdState.Up);
        cut = true;
        pass(400);
        assertThat(router.failedAt).as("at the usual pace again").hasSize(1);
    }

    @Test
    void aSuspendedSessionFailsOnceItsTimeIsOver() {
        node.session.suspend(18);
        node.paused = true;
        pass(18_010);
        assertThat(router.failedAt).hasSize(1);
    }

    @Test
    void newTimesAreAgreedWithNoFailureEvenIfPacketsAreLost() {
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            Side side = random.nextBoolean() ? node : router;
            side.session.change(
                    new BfdSettings(10 << random.nextInt(8), 10 << random.nextInt(8), 3, false, false, 1), now);
            cut = random.nextInt(4) == 0;
            pass(1);
            cut = false;
            pass(random.nextInt(3) == 0 ? 1 : random.nextInt(5_000));
        }
        assertThat(node.failedAt).isEmpty();
        assertThat(router.failedAt).isEmpty();

        BfdSettings quick = new BfdSettings(20, 20, 3, false, false, 1);
        node.session.change(quick, now);
        router.session.change(quick, now);
        pass(10_000);
        cut = true;
        pass(70);
        assertThat(router.failedAt).as("at the new pace").hasSize(1);
    }

    @Test
    void aNodeThatWasHeldUpAsksForPatienceUntilItKeepsTimeAgain() {
        pauseNode(205);
        pauseNode(800);
        assertThat(router.failedAt).isEmpty();

        pass(20_100);
        pauseNode(310);
        assertThat(router.failedAt).hasSize(1);
    }

    /** From just after it has sent a packet. */
    private void pauseNode(int ms) {
        pass(Math.max(1, node.session.dueMs() - now + 1));
        node.paused = true;
        pass(ms);
        node.paused = false;
        pass(500);
    }
}
