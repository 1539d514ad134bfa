package io.fairlead.speaker;

import static java.util.stream.Collectors.joining;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.text.Text;
import io.fairlead.speaker.l2.Frame;
import io.fairlead.speaker.link.FrameCodec;
import io.fairlead.speaker.link.LinkScanner;
import io.fairlead.speaker.link.OpenLink;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps each link open that can announce, as links come, go and change. Only one thread refreshes it. */
final class OpenLinks implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OpenLinks.class);

    private record Open(OpenLink link, String incarnation) {}

    private final LinkScanner scanner = new LinkScanner();
    private final Map<String, Open> open = new ConcurrentHashMap<>();
    private final Map<String, String> failures = new HashMap<>();
    private List<Link> links = List.of();

    List<Link> links() {
        return links;
    }

    /** Why nothing could be opened, if that is so. */
    Optional<String> totalFailure() {
        return open.isEmpty() ? failures.values().stream().findFirst() : Optional.empty();
    }

    boolean send(String link, Frame frame) {
        Open out = open.get(link);
        return out != null && out.link.send(frame);
    }

    /** A link that has just been closed never catches up. Its successor starts every check afresh. */
    BooleanSupplier catchUp(String link) {
        Open in = open.get(link);
        return in == null ? () -> false : in.link.catchUp();
    }

    void refresh(Driver driver) throws IOException {
        Map<String, LinkScanner.Scanned> found = new LinkedHashMap<>();
        scanner.scan().forEach(scanned -> found.put(scanned.link().name(), scanned));
        failures.keySet().retainAll(found.keySet());
        Set<String> reset = new HashSet<>();
        open.forEach((name, old) -> {
            LinkScanner.Scanned now = found.get(name);
            if (now == null || !now.incarnation().equals(old.incarnation) || !old.link.isAlive()) {
                open.remove(name);
                reset.add(name);
                // Outside the driver's lock, which the capture threads need in order to finish.
                old.link.close();
            }
        });
        List<Link> current = found.values().stream()
                .filter(scanned -> ensureOpen(scanned, driver))
                .map(LinkScanner.Scanned::link)
                .toList();
        if (!current.equals(links) || !reset.isEmpty()) {
            links = current;
            LOG.info(
                    "Links: {}",
                    current.isEmpty()
                            ? "none"
                            : current.stream()
                                    .map(link -> link.name() + " " + link.mac() + " " + link.subnets())
                                    .collect(joining(", ")));
            driver.apply((machine, now) -> machine.setLinks(current, reset, now));
            offerNeighbours(driver);
        }
    }

    private boolean ensureOpen(LinkScanner.Scanned scanned, Driver driver) {
        String name = scanned.link().name();
        if (open.containsKey(name)) {
            return true;
        }
        try {
            OpenLink link = new OpenLink(scanned.link(), bytes -> {
                Frame frame = FrameCodec.decode(bytes);
                if (frame != null) {
                    driver.apply((machine, now) -> machine.received(name, frame, now));
                }
            });
            open.put(name, new Open(link, scanned.incarnation()));
            failures.remove(name);
            return true;
        } catch (IOException failure) {
            if (failures.put(name, Text.cause(failure)) == null && !open.isEmpty()) {
                LOG.warn("Cannot capture on {}: {}", name, Text.cause(failure));
            }
            return false;
        }
    }

    void offerNeighbours(Driver driver) throws IOException {
        List<LinkScanner.Neighbour> neighbours = LinkScanner.neighbours();
        driver.apply((machine, now) ->
                neighbours.forEach(each -> machine.offerNeighbour(each.link(), each.mac(), each.address())));
    }

    void noteDrops(Driver driver, SpeakerMetrics metrics) {
        open.forEach((name, each) -> {
            long dropped = each.link.framesDropped();
            if (dropped > 0) {
                metrics.dropped.inc(dropped);
                driver.apply((machine, now) -> machine.overloaded(name, now));
            }
        });
    }

    @Override
    public void close() {
        open.values().forEach(each -> each.link.close());
    }
}
