package io.fairlead.e2e.lab;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The machine's processors, which all of the lab shares. */
public final class Cores {
    private Cores() {}

    public static void keepBusy(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        List<Thread> spinners = IntStream.range(0, Runtime.getRuntime().availableProcessors())
                .mapToObj(core -> Thread.ofPlatform().daemon().start(() -> {
                    while (System.nanoTime() < end) {
                        Thread.onSpinWait();
                    }
                }))
                .toList();
        spinners.forEach(spinner -> Io.run(spinner::join));
    }
}
