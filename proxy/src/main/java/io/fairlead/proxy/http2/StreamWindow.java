package io.fairlead.proxy.http2;

import io.fairlead.proxy.core.LiveService;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2LocalFlowController;
import io.netty.handler.codec.http2.Http2Stream;

/**
 * What a client or a pod may send on one stream before the other has taken it. It doubles while the bytes flow
 * quickly and the budget lends the memory, and halves when they slow down or the budget runs short.
 */
final class StreamWindow {
    /** A window that lasts longer than this is not what slows its sender. */
    private static final long BRISK_NANOS = 500_000_000;

    private final LiveService service;
    private final Http2Codec codec;
    private final Http2Stream stream;
    private final int leastBytes;
    private final int mostBytes;
    private int sizeBytes;
    private int lentBytes;
    private long passedBytes;
    private long sinceNanos;
    private boolean keptUp;
    private boolean closed;

    StreamWindow(LiveService service, Http2Codec codec, Http2Stream stream, int leastBytes, int mostBytes) {
        this.service = service;
        this.codec = codec;
        this.stream = stream;
        this.leastBytes = leastBytes;
        this.mostBytes = mostBytes;
        sizeBytes = leastBytes;
    }

    int lentBytes() {
        return lentBytes;
    }

    /** Lets the sender send so many bytes more. {@code drained} says that the receiver has taken all there was. */
    void giveBack(int bytes, boolean drained) {
        if (stream.state() == Http2Stream.State.CLOSED) {
            return;
        }
        Http2LocalFlowController flow = codec.decoder().flowController();
        try {
            if (!closed) {
                resize(flow, bytes, drained);
            }
            if (flow.consumeBytes(stream, bytes)) {
                codec.flushSoon();
            }
        } catch (Http2Exception failure) {
            codec.reset(stream, failure.error().code());
            return;
        }
        // What the sender was promised cannot be taken back, so a window that shrinks is repaid as it is used up.
        int promised = Math.max(sizeBytes, flow.windowSize(stream) + flow.unconsumedBytes(stream));
        repayDownTo(promised - leastBytes);
    }

    private void resize(Http2LocalFlowController flow, int bytes, boolean drained) throws Http2Exception {
        if (passedBytes == 0) {
            sinceNanos = System.nanoTime();
        }
        passedBytes += bytes;
        keptUp |= drained;
        if (passedBytes < sizeBytes) {
            return;
        }
        boolean brisk = System.nanoTime() - sinceNanos < BRISK_NANOS;
        int wanted = sizeBytes;
        if (!brisk || (lentBytes > 0 && service.isShortOfMemory())) {
            wanted = Math.max(leastBytes, sizeBytes / 2);
        } else if (keptUp && sizeBytes < mostBytes) {
            int doubled = Math.min(mostBytes, 2 * sizeBytes);
            int loan = Math.max(0, doubled - leastBytes - lentBytes);
            if (service.borrow(loan)) {
                lentBytes += loan;
                wanted = doubled;
            }
        }
        passedBytes = 0;
        keptUp = false;
        if (wanted != sizeBytes) {
            int change = wanted - sizeBytes;
            sizeBytes = wanted;
            flow.incrementWindowSize(stream, change);
            codec.flushSoon();
        }
    }

    /** Repays the loan, once no more of the stream's bytes will be kept. */
    void close() {
        closed = true;
        repayDownTo(0);
    }

    private void repayDownTo(int bytes) {
        if (lentBytes > bytes) {
            service.repay(lentBytes - bytes);
            lentBytes = bytes;
        }
    }
}
