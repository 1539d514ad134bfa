package io.fairlead.operator.allocation;

import io.fairlead.model.addresses.Ip;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Remembers which addresses other machines turned out to use, so that the search for a free one ends. */
public final class Conflicts {
    /** A machine that answers for this many addresses from all over the pool is taken to answer for any. */
    static final int TRIES_PER_MAC = 4;

    private final Map<String, Map<Ip, String>> macByAddressByService = new HashMap<>();
    private final Set<Ip> addresses = new HashSet<>();
    private final Set<String> proxies = new HashSet<>();

    /** Returns how many addresses this Service has found taken. */
    synchronized int record(String serviceUid, Ip address, String mac) {
        addresses.add(address);
        Map<Ip, String> tried = macByAddressByService.computeIfAbsent(serviceUid, uid -> new HashMap<>());
        tried.put(address, mac);
        if (Collections.frequency(tried.values(), mac) >= TRIES_PER_MAC) {
            proxies.add(mac);
        }
        return tried.size();
    }

    synchronized boolean involves(Ip address) {
        return addresses.contains(address);
    }

    synchronized boolean answersForEverything(String mac) {
        return proxies.contains(mac);
    }

    /** Machines come and go, so the caller does this now and then. */
    public synchronized void forget() {
        macByAddressByService.clear();
        addresses.clear();
        proxies.clear();
    }
}
