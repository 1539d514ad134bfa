package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeSet;

/** The addresses that have something to do, soonest first, paced so that a burst stays within the set rate. */
final class Agenda {
    static final long NEVER = Long.MAX_VALUE;

    /** Timers run late, so up to this much unused time is made up for. */
    private static final double CATCH_UP_MS = 20;

    private record Entry(long dueMs, Ip address) {}

    private final TreeSet<Entry> entries =
            new TreeSet<>(Comparator.comparingLong(Entry::dueMs).thenComparing(Entry::address));
    private final Map<Ip, Entry> byAddress = new HashMap<>();
    private final double frameMs;
    private double nextFrameMs = Double.NEGATIVE_INFINITY;

    Agenda(Timing timing) {
        frameMs = 1000.0 / timing.burstRate();
    }

    void set(Ip address, long dueMs) {
        Entry old = byAddress.remove(address);
        if (old != null) {
            entries.remove(old);
        }
        if (dueMs != NEVER) {
            Entry entry = new Entry(dueMs, address);
            byAddress.put(address, entry);
            entries.add(entry);
        }
    }

    void setIfAbsent(Ip address, long dueMs) {
        if (!byAddress.containsKey(address)) {
            set(address, dueMs);
        }
    }

    long dueMs() {
        return entries.isEmpty() ? NEVER : Math.max(entries.first().dueMs, (long) Math.ceil(nextFrameMs));
    }

    /** Returns whether an address has been due since before this time. */
    boolean hasWaitedSince(long sinceMs) {
        return !entries.isEmpty() && entries.first().dueMs < sinceMs;
    }

    Ip takeFirst() {
        Ip address = entries.removeFirst().address;
        byAddress.remove(address);
        return address;
    }

    void frameSent(long nowMs) {
        nextFrameMs = Math.max(nextFrameMs, nowMs - CATCH_UP_MS) + frameMs;
    }
}
