package io.fairlead.speaker.link;

import static java.util.stream.Collectors.toSet;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Listens to router advertisements on the links that have a global IPv6 prefix. One thread at a time has it follow them. */
public final class PrefixWatch implements AutoCloseable {
    private final Map<String, RouterPrefixes> byLink = new ConcurrentHashMap<>();
    private final LinkCaptures captures =
            new LinkCaptures("router advertisements", RouterAdvertisements.FILTER, 1 << 16, this::heard);

    public void follow(List<Link> links) {
        List<Link> global = links.stream()
                .filter(link -> link.subnets().stream().anyMatch(own -> Suffixes.isGlobal(own.address())))
                .toList();
        captures.follow(global);
        byLink.keySet().retainAll(global.stream().map(Link::name).toList());
    }

    private void heard(String link, byte[] frame) {
        RouterPrefixes prefixes = byLink.computeIfAbsent(link, _ -> new RouterPrefixes());
        RouterAdvertisements.sender(frame)
                .ifPresent(router -> prefixes.heard(router, RouterAdvertisements.globalPrefixes(frame)));
    }

    /** The prefixes that their routers have replaced with others. */
    public Set<Subnet> dropped() {
        return byLink.values().stream()
                .flatMap(prefixes -> prefixes.dropped().stream())
                .collect(toSet());
    }

    @Override
    public void close() {
        captures.close();
    }
}
