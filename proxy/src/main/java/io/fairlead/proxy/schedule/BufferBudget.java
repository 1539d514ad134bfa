package io.fairlead.proxy.schedule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Bounds the bytes held for all connections together. When it is spent, the Service that holds most pays, with the
 * connections that have held bytes for longest. While it is nearly empty, it lends bytes to windows that grow.
 *
 * @param <T> a connection
 */
public final class BufferBudget<T> {
    private static final class Account<T> {
        final LinkedHashMap<T, Long> holders = new LinkedHashMap<>();
        long bytes;
    }

    private final long limitBytes;
    private final Map<String, Account<T>> accounts = new HashMap<>();
    private long totalBytes;
    private long lentBytes;

    public BufferBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Records what a connection now holds, and returns those that must be closed to make room. */
    public synchronized List<T> hold(String service, T holder, long bytes) {
        record(service, holder, bytes);
        if (totalBytes + lentBytes <= limitBytes) {
            return List.of();
        }
        List<T> evicted = new ArrayList<>();
        while (totalBytes + lentBytes > limitBytes) {
            var largest =
                    Collections.max(accounts.entrySet(), Comparator.comparingLong(entry -> entry.getValue().bytes));
            T oldest = largest.getValue().holders.sequencedKeySet().getFirst();
            record(largest.getKey(), oldest, 0);
            evicted.add(oldest);
        }
        return evicted;
    }

    private void record(String service, T holder, long bytes) {
        Account<T> account = accounts.computeIfAbsent(service, _ -> new Account<>());
        Long before = bytes == 0 ? account.holders.remove(holder) : account.holders.put(holder, bytes);
        long change = bytes - (before == null ? 0 : before);
        account.bytes += change;
        totalBytes += change;
        if (account.holders.isEmpty()) {
            accounts.remove(service);
        }
    }

    /**
     * Returns whether the bytes are lent, which they are within the first quarter of the budget. A loan makes nobody a
     * holder, since a long transfer that flows would otherwise be the oldest, and the first to be closed.
     */
    public synchronized boolean lend(long bytes) {
        boolean room = heldBytes() + bytes <= limitBytes / 4;
        lentBytes += room ? bytes : 0;
        return room;
    }

    public synchronized void takeBack(long bytes) {
        lentBytes -= bytes;
    }

    /** Whether more than half is spent. */
    public synchronized boolean isShort() {
        return heldBytes() > limitBytes / 2;
    }

    /** What is held and what is lent. */
    public synchronized long heldBytes() {
        return totalBytes + lentBytes;
    }
}
