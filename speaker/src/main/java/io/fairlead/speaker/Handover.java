package io.fairlead.speaker;

import io.fairlead.speaker.l2.Beat;
import io.fairlead.speaker.l2.SpeakerMachine;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** A speaker's last steps. It answers until it hears the next holder, so clients meet no gap. */
final class Handover {
    private static final Duration POLL = Duration.ofMillis(10);
    private static final Duration LEASE_WRITE = Duration.ofMillis(700);

    /** Each stage ends once no address has left for this long, and at the latest after the second time. */
    private static final Duration STANDSTILL = Duration.ofMillis(700);

    private static final Duration LONGEST_STAGE = Duration.ofSeconds(3);

    private Handover() {}

    /** For a pod that is replaced. Partners are told twice, since the first ping may be lost. */
    static void forRestart(L2Runner l2, BooleanSupplier operatorIsTold) throws InterruptedException {
        intend(l2, Beat.Intent.RESTARTING);
        Thread.sleep(POLL);
        await(operatorIsTold, LEASE_WRITE);
        intend(l2, Beat.Intent.RESTARTING);
    }

    /** The operator goes first, since it spreads the addresses and would otherwise race the standbys. They take the rest. */
    static void forShutdown(L2Runner l2, BooleanSupplier operatorIsTold) throws InterruptedException {
        if (await(operatorIsTold, LEASE_WRITE)) {
            awaitRelief(l2);
        }
        intend(l2, Beat.Intent.SHUTTING_DOWN);
        awaitRelief(l2);
    }

    private static void intend(L2Runner l2, Beat.Intent intent) {
        l2.apply((machine, now) -> machine.intend(intent, now));
    }

    private static void awaitRelief(L2Runner l2) throws InterruptedException {
        long end = System.nanoTime() + LONGEST_STAGE.toNanos();
        boolean moving = true;
        while (moving && System.nanoTime() - end < 0) {
            long left = l2.read(SpeakerMachine::addressesToHandOver);
            moving = left > 0 && await(() -> l2.read(SpeakerMachine::addressesToHandOver) < left, STANDSTILL);
        }
    }

    private static boolean await(BooleanSupplier done, Duration patience) throws InterruptedException {
        long end = System.nanoTime() + patience.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - end >= 0) {
                return false;
            }
            Thread.sleep(POLL);
        }
        return true;
    }
}
