package io.fairlead.speaker;

import static java.util.stream.Collectors.joining;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.link.LinkScanner;
import io.fairlead.speaker.link.OpenLink;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each link open that can announce, as links come, go and change. Only one thread refreshes it. */
final class OpenLinks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenLinks.class);

    private final Driver driver;
    private final LinkScanner scanner = new LinkScanner();
    private final Map<String, OpenLink> open = new ConcurrentHashMap<>();
    private final Map<String, String> failures = new HashMap<>();
    private List<Link> links = List.of();

    OpenLinks(Driver driver) {
        this.driver = driver;
    }

    List<Link> links() {
        return links;
    }

    /** Null for a link that has just been closed. */
    @Nullable
    OpenLink get(String name) {
        return open.get(name);
    }

    /** The first refresh. Throws, with a message for the user, if this node cannot capture. */
    void open() throws IOException {
        try {
            refresh();
        } catch (LinkageError missing) {
            throw new IOException("Cannot load libpcap. Install it (libpcap0.8 on Debian). " + Text.cause(missing));
        }
        if (open.isEmpty() && !failures.isEmpty()) {
            throw new IOException("Cannot capture packets. Run the speaker as root or with the capability NET_RAW. "
                    + failures.values().iterator().next());
        }
    }

    void refresh() throws IOException {
        Map<String, LinkScanner.Scanned> found = scanner.scan();
        failures.keySet().retainAll(found.keySet());
        Set<String> reset = new HashSet<>();
        open.forEach((name, old) -> {
            LinkScanner.Scanned now = found.get(name);
            if (now == null || !old.stillServes(now)) {
                open.remove(name);
                reset.add(name);
                // Outside the driver's lock, which the capture threads need in order to finish.
                old.close();
            }
        });
        List<Link> current = found.values().stream()
                .filter(this::ensureOpen)
                .map(LinkScanner.Scanned::link)
                .toList();
        if (!current.equals(links) || !reset.isEmpty()) {
            links = current;
            String described = current.stream()
                    .map(link -> link.name() + " " + link.mac() + " " + link.subnets())
                    .collect(joining(", "));
            LOG.info("Links: {}", current.isEmpty() ? "none" : described);
            driver.apply((machine, now) -> machine.setLinks(current, reset, now));
            offerNeighbours();
        }
    }

    private boolean ensureOpen(LinkScanner.Scanned scanned) {
        String name = scanned.link().name();
        if (open.containsKey(name)) {
            return true;
        }
        try {
            Consumer<Frame> deliver = frame -> driver.apply((machine, now) -> machine.received(name, frame, now));
            open.put(name, new OpenLink(scanned, deliver));
            failures.remove(name);
            return true;
        } catch (IOException failure) {
            if (failures.put(name, Text.cause(failure)) == null && !open.isEmpty()) {
                LOG.warn("Cannot capture on {}: {}", name, Text.cause(failure));
            }
            return false;
        }
    }

    void offerNeighbours() throws IOException {
        List<LinkScanner.Neighbour> neighbours = LinkScanner.neighbours();
        driver.apply((machine, now) ->
                neighbours.forEach(each -> machine.offerNeighbour(each.link(), each.mac(), each.address())));
    }

    void noteDrops(SpeakerMetrics metrics) {
        open.forEach((name, each) -> {
            long dropped = each.framesDropped();
            if (dropped > 0) {
                metrics.dropped.inc(dropped);
                driver.apply((machine, now) -> machine.overloaded(name, now));
            }
        });
    }

    @Override
    public void close() {
        open.values().forEach(OpenLink::close);
    }
}
