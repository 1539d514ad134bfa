package io.fairlead.speaker.link;

import static java.util.stream.Collectors.toSet;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/**
 * Notices a prefix that a router has replaced without deprecating it, as many do when they restart. Only that router's own
 * later advertisements count, so two routers with a prefix each never displace one another.
 */
final class RouterPrefixes {
    /** A router may spread its prefixes over two messages. */
    private static final int OMISSIONS = 2;

    /** Anyone on the LAN can advertise. */
    private static final int MOST_REMEMBERED = 64;

    private record Source(Ip router, Subnet prefix) {}

    private final SequencedMap<Source, Integer> omissions = new LinkedHashMap<>();

    /** One that names no prefix says nothing, since a router that has lost its uplink may get the same one back. */
    synchronized void heard(Ip router, Set<Subnet> prefixes) {
        if (prefixes.isEmpty()) {
            return;
        }
        omissions.replaceAll((source, times) -> source.router.equals(router) ? Math.min(times + 1, OMISSIONS) : times);
        prefixes.forEach(prefix -> omissions.putLast(new Source(router, prefix), 0));
        while (omissions.size() > MOST_REMEMBERED) {
            omissions.pollFirstEntry();
        }
    }

    /** Those that every router which advertised them has since left out. */
    synchronized Set<Subnet> dropped() {
        Map<Subnet, Integer> fewest = new HashMap<>();
        omissions.forEach((source, times) -> fewest.merge(source.prefix, times, Math::min));
        return fewest.entrySet().stream()
                .filter(each -> each.getValue() == OMISSIONS)
                .map(Map.Entry::getKey)
                .collect(toSet());
    }
}
