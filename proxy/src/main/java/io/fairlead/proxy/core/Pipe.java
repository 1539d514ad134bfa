package io.fairlead.proxy.core;

import io.fairlead.proxy.schedule.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufHolder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Carries messages one way, and is where back-pressure happens: while the receiver has not taken all that was
 * flushed, the sender is not read. It owns each message from {@link #send} on.
 */
public final class Pipe {
    /** A guess at what the objects around a message's bytes cost. */
    static final int MESSAGE_OVERHEAD_BYTES = 256;

    private static final int EARLY_BYTES = 16 << 10;

    private final Client client;
    private final int pausedCostBytes;
    private final LongAdder carriedBytes;
    private @Nullable Channel from;
    private @Nullable Channel to;
    private @Nullable List<Object> early;
    private @Nullable ChannelFuture lastWrite;
    private long unflushedBytes;
    private long stalledBytes;
    private long earlyHeldBytes;
    private int stalls;
    private boolean waited;
    private boolean discarding;
    private boolean flushDue;

    /** {@code pausedCostBytes} is what the sender may still deliver to this process and its kernel when it is not being read. */
    public Pipe(Client client, @Nullable Channel from, @Nullable Channel to, int pausedCostBytes) {
        this.client = client;
        this.from = from;
        this.to = to;
        this.pausedCostBytes = pausedCostBytes;
        // A pipe is made before there is a pod, so the end that it has is the client's.
        carriedBytes = from != null ? client.service.meter.bytesFromClients : client.service.meter.bytesToClients;
    }

    public static int cost(Object message) {
        return MESSAGE_OVERHEAD_BYTES
                + switch (message) {
                    case ByteBuf bytes -> bytes.readableBytes();
                    case ByteBufHolder holder -> holder.content().readableBytes();
                    default -> 0;
                };
    }

    /** Names the sender, or forgets it and leaves it readable. */
    public void readFrom(@Nullable Channel sender) {
        if (stalls > 0) {
            setReading(true);
        }
        from = sender;
    }

    /** Names the receiver, and writes what came before it. The caller flushes. */
    public void writeTo(Channel receiver) {
        to = receiver;
        List<Object> waiting = takeEarly();
        for (int i = 0; i < waiting.size(); i++) {
            write(receiver, waiting.get(i));
        }
    }

    public void send(Object message) {
        int cost = cost(message);
        if (cost > MESSAGE_OVERHEAD_BYTES) {
            carriedBytes.add(cost - MESSAGE_OVERHEAD_BYTES);
        }
        send(message, cost);
    }

    public void send(Object message, int costBytes) {
        if (discarding) {
            ReferenceCountUtil.release(message);
            return;
        }
        unflushedBytes += costBytes;
        if (to != null) {
            write(to, message);
        } else {
            if (early == null) {
                early = new ArrayList<>(2);
            }
            early.add(message);
        }
    }

    /** A message that could not be encoded leaves a hole, which nothing may follow. */
    private void write(Channel receiver, Object message) {
        if (lastWrite != null && Blame.isOwn(lastWrite.cause())) {
            ReferenceCountUtil.release(message);
            return;
        }
        lastWrite = receiver.write(message);
        if (Blame.isOwn(lastWrite.cause())) {
            client.evict(Rejection.BALANCER_FAILED);
        }
    }

    public void flush() {
        if (unflushedBytes == 0) {
            return;
        }
        if (to == null) {
            holdEarly();
            return;
        }
        long bytes = unflushedBytes;
        unflushedBytes = 0;
        to.flush();
        if (lastWrite != null && !lastWrite.isDone()) {
            stalls++;
            setReading(false);
            holdStalled(bytes);
            lastWrite.addListener(_ -> {
                holdStalled(-bytes);
                if (--stalls == 0) {
                    setReading(true);
                }
            });
        }
    }

    /**
     * Flushes once the loop has read from every socket that is ready. Streams that share a connection then share a
     * system call, and the processes at the other ends are woken once for many messages.
     */
    public void flushSoon() {
        if (to == null) {
            flush();
        } else if (!flushDue && unflushedBytes > 0) {
            flushDue = true;
            client.loop.execute(() -> {
                flushDue = false;
                flush();
            });
        }
    }

    /** However many flushes wait, the sender is paused only once. */
    private void holdStalled(long changeBytes) {
        long before = stalledBytes == 0 ? 0 : costWhilePaused(stalledBytes);
        stalledBytes += changeBytes;
        client.hold((stalledBytes == 0 ? 0 : costWhilePaused(stalledBytes)) - before);
    }

    private long costWhilePaused(long bytes) {
        return bytes + pausedCostBytes;
    }

    /** Whether the sender is being kept waiting for the receiver. */
    public boolean isStalled() {
        return stalls > 0;
    }

    /** Whether a flush came before there was a receiver. */
    public boolean hasWaited() {
        return waited;
    }

    public boolean allWritten() {
        return unflushedBytes == 0 && (lastWrite == null || lastWrite.isSuccess());
    }

    /** Flushes, and runs the action once all is written or has failed. */
    public void whenWritten(Runnable action) {
        flush();
        afterLastWrite(action);
    }

    /** The same with {@link #flushSoon}. */
    public void whenWrittenSoon(Runnable action) {
        flushSoon();
        afterLastWrite(action);
    }

    private void afterLastWrite(Runnable action) {
        if (lastWrite == null || lastWrite.isDone()) {
            action.run();
        } else {
            lastWrite.addListener(_ -> action.run());
        }
    }

    /** Drops what waits for a receiver, and all that is sent from now on. */
    public void discard() {
        discarding = true;
        if (to == null) {
            unflushedBytes = 0;
            takeEarly().forEach(ReferenceCountUtil::release);
        }
    }

    /** A little is read ahead, so that a client that leaves the queue is noticed. */
    private void holdEarly() {
        waited = true;
        boolean full = unflushedBytes >= EARLY_BYTES;
        long bytes = full ? costWhilePaused(unflushedBytes) : unflushedBytes;
        client.hold(bytes - earlyHeldBytes);
        earlyHeldBytes = bytes;
        if (full) {
            setReading(false);
        }
    }

    private List<Object> takeEarly() {
        List<Object> waiting = early == null ? List.of() : early;
        early = null;
        if (earlyHeldBytes > 0) {
            client.hold(-earlyHeldBytes);
            earlyHeldBytes = 0;
            if (from != null && !from.config().isAutoRead()) {
                // Later, since a channel that delivers at once would overtake what waits here.
                from.eventLoop().execute(() -> setReading(stalls == 0));
            }
        }
        return waiting;
    }

    private void setReading(boolean reading) {
        if (from != null) {
            from.config().setAutoRead(reading);
        }
    }
}
