package io.fairlead.speaker.link;

import static java.util.stream.Collectors.toMap;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.text.Text;
import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps a capture of one protocol open on each of some links. One thread at a time has it follow them. */
public final class LinkCaptures implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LinkCaptures.class);

    private record Open(Mac mac, Capture capture) {}

    private final String protocol;
    private final String filter;
    private final int bufferBytes;
    private final BiConsumer<String, byte[]> onFrame;
    private final Map<String, Open> byLink = new ConcurrentHashMap<>();
    private final Set<String> unopenable = new HashSet<>();

    /** The protocol's name is for the log. Each frame comes with the name of its link. */
    public LinkCaptures(String protocol, String filter, int bufferBytes, BiConsumer<String, byte[]> onFrame) {
        this.protocol = protocol;
        this.filter = filter;
        this.bufferBytes = bufferBytes;
        this.onFrame = onFrame;
    }

    /** Call it with no lock that a frame needs, since closing a capture waits for its thread. */
    public void follow(Collection<Link> links) {
        Map<String, Mac> wanted = links.stream().collect(toMap(Link::name, Link::mac));
        byLink.forEach((name, old) -> {
            if (!old.mac.equals(wanted.get(name)) || !old.capture.isAlive()) {
                byLink.remove(name);
                old.capture.close();
            }
        });
        wanted.forEach((name, mac) -> byLink.computeIfAbsent(name, _ -> open(name, mac)));
    }

    private @Nullable Open open(String link, Mac mac) {
        try {
            Capture capture = new Capture(
                    link, mac, filter, bufferBytes, Capture.WHOLE_FRAME_BYTES, frame -> onFrame.accept(link, frame));
            unopenable.remove(link);
            return new Open(mac, capture);
        } catch (IOException failure) {
            if (unopenable.add(link)) {
                LOG.warn("Cannot capture {} on {}: {}", protocol, link, Text.cause(failure));
            }
            return null;
        }
    }

    /** A frame for a link that has no capture is lost. */
    public void send(String link, byte[] frame) {
        Optional.ofNullable(byLink.get(link)).ifPresent(open -> open.capture.send(frame));
    }

    @Override
    public void close() {
        byLink.values().forEach(open -> open.capture.close());
    }
}
