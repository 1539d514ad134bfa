package io.fairlead.operator.claims;

import io.fairlead.model.addresses.Ip;
import java.util.LinkedHashMap;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;

/** The addresses that were released lately, each with its last Service, so that they go to another as late as possible. */
final class ReleasedAddresses {
    private static final int MOST = 4096;

    private final LinkedHashMap<Ip, String> lastServices = new LinkedHashMap<>();
    private final Index<String, Ip> byService = new Index<>();

    /** Returns the address that was forgotten to make room, if one was. */
    Optional<Ip> add(Ip address, String lastService) {
        remove(address);
        lastServices.put(address, lastService);
        byService.set(lastService, address, true);
        Optional<Ip> surplus = Optional.of(oldestFirst().getFirst()).filter(_ -> lastServices.size() > MOST);
        surplus.ifPresent(this::remove);
        return surplus;
    }

    void remove(Ip address) {
        String lastService = lastServices.remove(address);
        if (lastService != null) {
            byService.set(lastService, address, false);
        }
    }

    SequencedSet<Ip> oldestFirst() {
        return lastServices.sequencedKeySet();
    }

    Set<Ip> of(String service) {
        return byService.get(service);
    }
}
