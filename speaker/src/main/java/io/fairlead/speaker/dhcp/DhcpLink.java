package io.fairlead.speaker.dhcp;

import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.speaker.link.Capture;
import java.io.IOException;
import java.util.function.Consumer;

/** A capture of what DHCP servers say on one link. It takes no port, so the node's own client is not disturbed. */
final class DhcpLink implements AutoCloseable {
    private static final int BUFFER_BYTES = 1 << 18;
    private static final int LARGEST_FRAME_BYTES = 1518;

    private final Mac mac;
    private final Capture capture;

    DhcpLink(Link link, Consumer<Reply> onReply) throws IOException {
        mac = link.mac();
        capture = new Capture(
                link.name(),
                mac,
                DhcpCodec.FILTER,
                BUFFER_BYTES,
                LARGEST_FRAME_BYTES,
                frame -> DhcpCodec.decode(frame).ifPresent(onReply));
    }

    boolean stillServes(Link link) {
        return link.mac().equals(mac) && capture.isAlive();
    }

    void send(Query query) {
        capture.send(DhcpCodec.encode(query, mac));
    }

    @Override
    public void close() {
        capture.close();
    }
}
