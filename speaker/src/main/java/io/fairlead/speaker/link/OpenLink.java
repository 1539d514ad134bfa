package io.fairlead.speaker.link;

import io.fairlead.model.addresses.Link;
import io.fairlead.speaker.l2.Frame;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One open link. Replies to pings have a socket of their own, so that no flood of ARP can crowd them out. */
public final class OpenLink implements AutoCloseable {
    private final LinkScanner.Scanned opened;
    private final Capture neighbours;
    private final Capture pongs;
    private long droppedBefore;

    public OpenLink(LinkScanner.Scanned scanned, Consumer<Frame> onFrame) throws IOException {
        opened = scanned;
        Link link = scanned.link();
        Consumer<byte[]> decode =
                bytes -> Optional.ofNullable(FrameCodec.decode(bytes)).ifPresent(onFrame);
        neighbours = new Capture(link.name(), link.mac(), Capture.NEIGHBOUR_FILTER, 1 << 20, decode);
        try {
            pongs = new Capture(link.name(), link.mac(), Capture.PONG_FILTER, 1 << 17, decode);
        } catch (IOException failure) {
            neighbours.close();
            throw failure;
        }
    }

    /** False once the link has been reset, or a capture has ended. */
    public boolean stillServes(LinkScanner.Scanned now) {
        return now.incarnation().equals(opened.incarnation()) && neighbours.isAlive() && pongs.isAlive();
    }

    public boolean send(Frame frame) {
        return neighbours.send(FrameCodec.encode(frame));
    }

    /** Returns a test that holds once the frames that have arrived by now have been handled. */
    public BooleanSupplier catchUp() {
        BooleanSupplier neighboursRead = neighbours.catchUp();
        BooleanSupplier pongsRead = pongs.catchUp();
        return () -> neighboursRead.getAsBoolean() && pongsRead.getAsBoolean();
    }

    public long framesDroppedInAll() {
        return neighbours.dropped();
    }

    /** Since the last call. */
    public long framesDropped() {
        long before = droppedBefore;
        droppedBefore = neighbours.dropped();
        return Math.max(0, droppedBefore - before);
    }

    @Override
    public void close() {
        neighbours.close();
        pongs.close();
    }
}
