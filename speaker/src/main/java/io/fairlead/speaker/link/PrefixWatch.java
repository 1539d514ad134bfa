package io.fairlead.speaker.link;

import static java.util.stream.Collectors.toSet;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.addresses.Suffixes;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Listens to router advertisements on the links that have a global IPv6 prefix. One thread at a time has it follow them. */
public final class PrefixWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PrefixWatch.class);
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int LARGEST_FRAME_BYTES = 1518;

    private record Watched(Capture capture, RouterPrefixes prefixes) {}

    private final Map<String, Watched> byLink = new ConcurrentHashMap<>();

    public void follow(List<Link> links) {
        List<Link> global = links.stream()
                .filter(link -> link.subnets().stream().anyMatch(own -> Suffixes.isGlobal(own.address())))
                .toList();
        byLink.forEach((name, watched) -> {
            if (!watched.capture.isAlive()
                    || global.stream().noneMatch(link -> link.name().equals(name))) {
                byLink.remove(name);
                watched.capture.close();
            }
        });
        global.stream().filter(link -> !byLink.containsKey(link.name())).forEach(this::open);
    }

    private void open(Link link) {
        RouterPrefixes prefixes = new RouterPrefixes();
        try {
            Capture capture = new Capture(
                    link.name(),
                    link.mac(),
                    RouterAdvertisements.FILTER,
                    BUFFER_BYTES,
                    LARGEST_FRAME_BYTES,
                    frame -> RouterAdvertisements.sender(frame)
                            .ifPresent(router -> prefixes.heard(router, RouterAdvertisements.globalPrefixes(frame))));
            byLink.put(link.name(), new Watched(capture, prefixes));
        } catch (IOException failure) {
            LOG.warn("Cannot capture router advertisements on {}: {}", link.name(), Text.cause(failure));
        }
    }

    /** The prefixes that their routers have replaced with others. */
    public Set<Subnet> dropped() {
        return byLink.values().stream()
                .flatMap(watched -> watched.prefixes.dropped().stream())
                .collect(toSet());
    }

    @Override
    public void close() {
        byLink.values().forEach(watched -> watched.capture.close());
    }
}
