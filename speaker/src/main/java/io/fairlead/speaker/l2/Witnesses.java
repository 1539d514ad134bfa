package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Mac;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A few other machines on one link. A node that still hears one of them knows that it is not the one cut off. */
final class Witnesses {
    private static final int MAX = 8;
    private static final int UNTRIED = 2;

    static final class Witness {
        final Mac mac;
        final Ip address;
        int misses = UNTRIED;
        long replies;

        Witness(Mac mac, Ip address) {
            this.mac = mac;
            this.address = address;
        }
    }

    private final Map<Mac, Witness> byMac = new LinkedHashMap<>();

    /** A newcomer replaces only one that has failed, so a flood of made-up senders cannot push out the real ones. */
    void offer(Mac mac, Ip address) {
        Witness known = byMac.get(mac);
        if (known != null && (known.misses <= UNTRIED || known.address.equals(address))) {
            known.misses = Math.min(known.misses, UNTRIED);
            return;
        }
        if (known == null && byMac.size() == MAX) {
            Witness worst = Collections.max(byMac.values(), Comparator.comparingInt(witness -> witness.misses));
            if (worst.misses <= UNTRIED) {
                return;
            }
            byMac.remove(worst.mac);
        }
        byMac.put(mac, new Witness(mac, address));
    }

    boolean contains(Witness witness) {
        return witness.equals(byMac.get(witness.mac));
    }

    void remove(Mac mac) {
        byMac.remove(mac);
    }

    /** Returns whether it is one of these witnesses that replied. */
    boolean replied(Mac mac, Ip address) {
        Witness witness = byMac.get(mac);
        if (witness == null || !witness.address.equals(address)) {
            return false;
        }
        witness.misses = 0;
        witness.replies++;
        return true;
    }

    /** The two likeliest to reply. Asking counts against them until they do, so silent ones give way to the rest. */
    List<Witness> call(Mac except) {
        List<Witness> called = byMac.values().stream()
                .filter(witness -> !witness.mac.equals(except))
                .sorted(Comparator.comparingInt(witness -> witness.misses))
                .limit(2)
                .toList();
        called.forEach(witness -> witness.misses++);
        return called;
    }
}
