package io.fairlead.speaker.l2;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stands before each verdict that rests on a silence. On a slow node, or in a cold JVM, timers run while the answer still
 * waits in the kernel's buffer.
 */
final class Backlog {
    private @Nullable BooleanSupplier read;

    /** Whether the frames that had arrived at the first asking have all been read. After a yes it starts over. */
    boolean isRead(Segment segment) {
        if (read == null) {
            read = segment.station.effects().catchUp(segment.link().name());
        }
        boolean done = read.getAsBoolean();
        read = done ? null : read;
        return done;
    }
}
