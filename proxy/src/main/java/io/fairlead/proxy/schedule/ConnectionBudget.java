package io.fairlead.proxy.schedule;

import java.util.HashMap;
import java.util.Map;

/** Bounds open connections so that a Service under a flood still leaves every other its share. */
public final class ConnectionBudget {
    private final int shared;
    private final int reserved;
    private final Map<String, Integer> open = new HashMap<>();
    private int services = 1;
    private int total;

    public ConnectionBudget(int shared, int reserved) {
        this.shared = shared;
        this.reserved = reserved;
    }

    public synchronized void shareAmong(int serviceCount) {
        services = Math.max(1, serviceCount);
    }

    public synchronized boolean hasRoom(String service) {
        boolean withinShare = open(service) < Math.max(1, reserved / services);
        return total < (withinShare ? shared + reserved : shared);
    }

    public synchronized boolean tryOpen(String service) {
        if (!hasRoom(service)) {
            return false;
        }
        total++;
        open.merge(service, 1, Integer::sum);
        return true;
    }

    public synchronized void closed(String service) {
        total--;
        open.computeIfPresent(service, (_, count) -> count == 1 ? null : count - 1);
    }

    public synchronized int open(String service) {
        return open.getOrDefault(service, 0);
    }

    public synchronized int total() {
        return total;
    }
}
