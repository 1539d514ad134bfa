package io.fairlead.e2e.lab;

import static org.awaitility.Awaitility.await;

import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Sends a UDP echo to a Service every 5 ms, and notes the gaps between the replies. */
public final class OutageMeter implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(5);
    private static final Duration LONGEST_RUN = Duration.ofMinutes(15);

    private final DatagramSocket socket;
    private final AtomicLong lastReplyNanos = new AtomicLong();
    private final AtomicLong longestGapNanos = new AtomicLong();

    /** Returns once replies flow. */
    public OutageMeter(Host client, Ip address) {
        InetSocketAddress target = new InetSocketAddress(address.toInetAddress(), 80);
        socket = client.call(DatagramSocket::new);
        Thread.ofPlatform().daemon().start(() -> send(target));
        Thread.ofPlatform().daemon().start(this::receive);
        awaitReply();
        longestGapNanos.set(0);
    }

    private void send(InetSocketAddress target) {
        for (long left = LONGEST_RUN.dividedBy(INTERVAL); left > 0 && !socket.isClosed(); left--) {
            try {
                socket.send(new DatagramPacket(new byte[8], 8, target));
            } catch (IOException lost) {
                // That is what is being measured.
            }
            LockSupport.parkNanos(INTERVAL.toNanos());
        }
    }

    private void receive() {
        try {
            while (true) {
                socket.receive(new DatagramPacket(new byte[8], 8));
                long now = System.nanoTime();
                long before = lastReplyNanos.get();
                longestGapNanos.accumulateAndGet(before == 0 ? 0 : now - before, Math::max);
                lastReplyNanos.set(now);
            }
        } catch (IOException closed) {
            // The measurement is over.
        }
    }

    /** Waits for a reply to a request that is sent from now on. */
    public void awaitReply() {
        long since = System.nanoTime() + 4 * INTERVAL.toNanos();
        await().alias("a reply to the UDP echo")
                .atMost(Duration.ofSeconds(60))
                .pollInterval(Duration.ofMillis(20))
                .until(() -> lastReplyNanos.get() != 0 && lastReplyNanos.get() - since > 0);
    }

    /** Causes a fault, and returns the longest gap until replies flow again. */
    public Duration measure(Runnable fault) {
        longestGapNanos.set(0);
        fault.run();
        return longestGap();
    }

    /** Waits until replies flow, and returns the longest gap since the start or the last measurement. */
    public Duration longestGap() {
        awaitReply();
        return Duration.ofNanos(longestGapNanos.get());
    }

    @Override
    public void close() {
        socket.close();
    }
}
