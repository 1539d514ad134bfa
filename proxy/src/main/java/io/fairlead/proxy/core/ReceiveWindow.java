package io.fairlead.proxy.core;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.fairlead.proxy.schedule.Limits;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.IntegerUnixChannelOption;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a far client's TCP window grow, on a loan from the budget, while that window is what slows it. Linux would do
 * the same by itself, but with no regard for the container's memory.
 */
final class ReceiveWindow extends ChannelInboundHandlerAdapter {
    private static final ChannelOption<Integer> WINDOW_CLAMP = new IntegerUnixChannelOption("TCP_WINDOW_CLAMP", 6, 10);

    /** A client that takes longer than this for half its window has no need of the loan. */
    private static final Duration LULL = Duration.ofSeconds(2);

    /** At this round trip the first window carries more than a gigabit a second. */
    private static final long NEAR_NANOS = 2_000_000;

    /** Half the window that Linux gives a new connection, whatever its buffer is set to later. */
    private static final int FIRST_LOOK_BYTES = 32 << 10;

    private final EpollSocketChannel socket;
    private final LiveService service;
    private final LongSupplier roundTripNanos;
    private @Nullable Watchdog lull;
    private int sizeBytes = Limits.CLIENT_RECEIVE_BYTES;
    private int bytesUntilLook = FIRST_LOOK_BYTES;
    private long lookedNanos;
    private boolean looked;
    private boolean drained;
    private boolean atKernelsLimit;

    ReceiveWindow(EpollSocketChannel socket, LiveService service, LongSupplier roundTripNanos) {
        this.roundTripNanos = roundTripNanos;
        this.socket = socket;
        this.service = service;
    }

    static void add(Channel client, LiveService service) {
        if (client instanceof EpollSocketChannel socket) {
            LongSupplier roundTrip = () -> MICROSECONDS.toNanos(socket.tcpInfo().rtt());
            client.pipeline().addFirst(new ReceiveWindow(socket, service, roundTrip));
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        ByteBuf bytes = (ByteBuf) message;
        drained = bytes.isWritable();
        bytesUntilLook -= bytes.readableBytes();
        context.fireChannelRead(bytes);
        if (bytesUntilLook <= 0 && socket.isOpen()) {
            look();
        }
    }

    /** Runs each time that half a window has been read. */
    private void look() {
        long nowNanos = System.nanoTime();
        if (!looked) {
            looked = true;
            resize(sizeBytes);
        } else if (isGrown() && service.isShortOfMemory()) {
            shrinkIfEmpty();
        } else if (!atKernelsLimit && sizeBytes < Limits.LARGEST_WINDOW_BYTES && isTooSmall(nowNanos - lookedNanos)) {
            grow();
        }
        lookedNanos = nowNanos;
        bytesUntilLook = sizeBytes / 2;
        awaitLull();
    }

    private boolean isTooSmall(long nanosForHalf) {
        long roundTrip = roundTripNanos.getAsLong();
        return roundTrip > NEAR_NANOS && nanosForHalf < 2 * roundTrip;
    }

    private boolean isGrown() {
        return sizeBytes > Limits.CLIENT_RECEIVE_BYTES;
    }

    /** Linux doubles the size that it is given, after it has cut it down to {@code net.core.rmem_max}. */
    private void grow() {
        int wanted = Math.min(2 * sizeBytes, Limits.LARGEST_WINDOW_BYTES);
        if (!service.borrow(2L * (wanted - sizeBytes))) {
            return;
        }
        sizeBytes = wanted;
        resize(wanted);
        int granted = Math.clamp(socket.config().getReceiveBufferSize() / 2, Limits.CLIENT_RECEIVE_BYTES, wanted);
        atKernelsLimit = granted < wanted;
        repayDownTo(granted);
    }

    /** The kernel keeps what it has taken, so the loan lasts for as long as bytes wait there. */
    private void shrinkIfEmpty() {
        if (drained && socket.config().isAutoRead() && socket.isOpen()) {
            resize(Limits.CLIENT_RECEIVE_BYTES);
            repayDownTo(Limits.CLIENT_RECEIVE_BYTES);
            atKernelsLimit = false;
        }
    }

    private void awaitLull() {
        if (!isGrown()) {
            return;
        }
        if (lull == null) {
            lull = new Watchdog(socket.eventLoop(), () -> {
                shrinkIfEmpty();
                awaitLull();
            });
        }
        lull.expireIn(LULL);
    }

    private void resize(int bytes) {
        socket.config().setReceiveBufferSize(bytes).setOption(WINDOW_CLAMP, 2 * bytes);
    }

    private void repayDownTo(int bytes) {
        if (sizeBytes > bytes) {
            service.repay(2L * (sizeBytes - bytes));
            sizeBytes = bytes;
        }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
        if (lull != null) {
            lull.stop();
        }
        repayDownTo(Limits.CLIENT_RECEIVE_BYTES);
    }
}
