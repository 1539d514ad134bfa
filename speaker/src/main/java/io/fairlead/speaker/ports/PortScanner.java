package io.fairlead.speaker.ports;

import io.fairlead.api.v1beta1.OwnPorts;
import io.fairlead.model.text.Text;
import io.fairlead.model.time.Timers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at the node's own ports while the operator asks for them, and otherwise costs nothing. Not thread-safe. */
public final class PortScanner {
    private static final Logger LOG = LoggerFactory.getLogger(PortScanner.class);

    private LastingListeners lasting = new LastingListeners();
    private @Nullable OwnPorts last;
    private long dueMs = Long.MIN_VALUE;
    private boolean failing;

    /** Call it often. Returns null if they are not wanted or cannot be told, and the node then gets no new Service. */
    public @Nullable OwnPorts report(boolean wanted, long nowMs) {
        if (!wanted) {
            lasting = last == null ? lasting : new LastingListeners();
            last = null;
            dueMs = Long.MIN_VALUE;
        } else if (nowMs >= dueMs) {
            dueMs = nowMs + Timers.IN_USE.portScanIntervalMs();
            last = scan(nowMs);
        }
        return last;
    }

    private @Nullable OwnPorts scan(long nowMs) {
        try {
            List<OwnPorts.Listener> listeners = lasting.after(SocketTables.listeners(Path.of("/proc/self/net")), nowMs);
            if (listeners.size() > OwnPorts.MOST_LISTENERS) {
                throw new IOException("it listens on more than " + OwnPorts.MOST_LISTENERS);
            }
            failing = false;
            return new OwnPorts(listeners, Files.exists(Path.of("/sys/class/net/kube-ipvs0")));
        } catch (IOException failure) {
            if (!failing) {
                LOG.warn(
                        "Cannot report the node's own ports, so no new Service gets its address: {}",
                        Text.cause(failure));
            }
            failing = true;
            return null;
        }
    }
}
