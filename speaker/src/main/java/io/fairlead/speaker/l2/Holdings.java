package io.fairlead.speaker.l2;

import io.fairlead.model.addresses.Ip;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node's addresses, in order, so that it can go round them. */
final class Holdings {
    private final NavigableMap<Ip, Holding> byAddress = new TreeMap<>();

    @Nullable
    Holding get(@Nullable Ip address) {
        return address == null ? null : byAddress.get(address);
    }

    void add(Holding holding) {
        byAddress.put(holding.at.address, holding);
    }

    @Nullable
    Holding remove(Ip address) {
        return byAddress.remove(address);
    }

    Collection<Holding> values() {
        return byAddress.values();
    }

    Stream<Holding> on(Segment segment) {
        return values().stream().filter(holding -> segment.equals(holding.at.segment));
    }

    /** The next match in address order, wrapping around. */
    @Nullable
    Holding nextAfter(@Nullable Ip last, Predicate<Holding> wanted) {
        Collection<Holding> later =
                last == null ? List.of() : byAddress.tailMap(last, false).values();
        for (Collection<Holding> part : List.of(later, byAddress.values())) {
            for (Holding holding : part) {
                if (wanted.test(holding)) {
                    return holding;
                }
            }
        }
        return null;
    }
}
