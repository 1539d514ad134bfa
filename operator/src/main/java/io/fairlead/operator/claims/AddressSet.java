package io.fairlead.operator.claims;

import static java.util.Objects.requireNonNullElse;

import io.fairlead.model.addresses.Ip;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A set of addresses kept as merged runs, so that finding a gap costs the same in a /64 as in a /28. */
final class AddressSet {
    private final TreeMap<Ip, Ip> lastByFirst = new TreeMap<>();

    void add(Ip address) {
        if (runOf(address) != null) {
            return;
        }
        Map.Entry<Ip, Ip> before = runOf(address.plus(-1));
        Ip lastOfNext = lastByFirst.remove(address.plus(1));
        lastByFirst.put(before == null ? address : before.getKey(), requireNonNullElse(lastOfNext, address));
    }

    void remove(Ip address) {
        Map.Entry<Ip, Ip> run = runOf(address);
        if (run == null) {
            return;
        }
        lastByFirst.remove(run.getKey());
        if (!run.getKey().equals(address)) {
            lastByFirst.put(run.getKey(), address.plus(-1));
        }
        if (!run.getValue().equals(address)) {
            lastByFirst.put(address.plus(1), run.getValue());
        }
    }

    /** The first address at or after {@code start} that is not in the set. */
    Ip firstGapFrom(Ip start) {
        Map.Entry<Ip, Ip> run = runOf(start);
        return run == null ? start : run.getValue().plus(1);
    }

    private Map.@Nullable Entry<Ip, Ip> runOf(Ip address) {
        Map.Entry<Ip, Ip> run = lastByFirst.floorEntry(address);
        return run != null && run.getValue().compareTo(address) >= 0 ? run : null;
    }
}
