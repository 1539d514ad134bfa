package io.fairlead.operator.shadow;

import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/** The ports of the balancer's pods. They lie below the kernel's range for outgoing connections. */
public final class ListenPorts {
    private static final int FIRST = 20_000;
    private static final int COUNT = 10_000;

    private ListenPorts() {}

    static boolean includes(int port) {
        return port >= FIRST && port < FIRST + COUNT;
    }

    /** The search starts at a place that depends on the name, so a freed port is seldom given out again soon. */
    public static OptionalInt free(String name, Set<Integer> taken) {
        int start = Math.floorMod(name.hashCode(), COUNT);
        return IntStream.range(0, COUNT)
                .map(step -> FIRST + (start + step) % COUNT)
                .filter(port -> !taken.contains(port))
                .findFirst();
    }
}
