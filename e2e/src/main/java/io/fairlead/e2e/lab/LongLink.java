package io.fairlead.e2e.lab;

import com.sun.jna.Library;
import com.sun.jna.Native;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * A client at the far end of a long cable to one node. Not every kernel has netem, so this process holds back each
 * frame itself. TCP runs from end to end, and so its windows matter as they would on a real path.
 */
public final class LongLink implements AutoCloseable {
    private static final LibC LIBC = Native.load("c", LibC.class);
    private static final int AF_PACKET = 17;
    private static final int SOCK_RAW = 3;
    private static final short ETH_P_ALL = 3;
    private static final int SOL_SOCKET = 1;
    private static final int SO_RCVBUF = 8;
    private static final int SO_RCVTIMEO = 20;
    private static final int SOL_PACKET = 263;
    private static final int PACKET_VNET_HDR = 15;
    private static final int LARGEST_FRAME_BYTES = 128 << 10;

    interface LibC extends Library {
        int socket(int family, int type, int protocol);

        int setsockopt(int socket, int level, int name, byte[] value, int length);

        int bind(int socket, byte[] address, int length);

        long read(int socket, ByteBuffer into, long length);

        long write(int socket, byte[] bytes, long length);

        int close(int socket);
    }

    @SuppressWarnings("ArrayRecordComponent") // No two frames are compared.
    private record Frame(byte[] bytes, long dueNanos) {}

    public final Host client = Host.create("remote", Ip.parse("198.19.50.2"), Ip.parse("fd00:19:50::2"));
    private final Host cable = Host.create("cable", Ip.parse("198.19.50.3"), Ip.parse("fd00:19:50::3"));
    private final Host node;
    private final List<Integer> sockets;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean open = true;

    public LongLink(Host node, Duration roundTrip) {
        this.node = node;
        cable.sh("""
                ip link add near index 10 up type veth peer name long0 netns %s
                ip link add far index 11 up type veth peer name eth0 netns remote
                """.formatted(node.name()));
        node.sh("ip address add 198.19.50.1/24 dev long0; ip link set long0 up");
        client.sh("""
                ip address add 198.19.50.2/24 dev eth0
                ip link set eth0 up
                ip route add default via 198.19.50.1
                """);
        sockets = cable.call(() -> List.of(tap(10), tap(11)));
        carry(sockets.getFirst(), sockets.getLast(), roundTrip.dividedBy(2));
        carry(sockets.getLast(), sockets.getFirst(), roundTrip.dividedBy(2));
    }

    /** With the offload header, a burst of segments passes as one frame, and checksums may stay unfinished. */
    private static int tap(int linkIndex) throws IOException {
        int socket = LIBC.socket(AF_PACKET, SOCK_RAW, 0);
        byte[] address = struct(20)
                .putShort((short) AF_PACKET)
                .putShort(Short.reverseBytes(ETH_P_ALL))
                .putInt(linkIndex)
                .array();
        if (!set(socket, SOL_PACKET, PACKET_VNET_HDR, struct(4).putInt(1))
                || !set(socket, SOL_SOCKET, SO_RCVBUF, struct(4).putInt(32 << 20))
                || !set(socket, SOL_SOCKET, SO_RCVTIMEO, struct(16).putLong(0).putLong(100_000))
                || LIBC.bind(socket, address, address.length) != 0) {
            throw new IOException("cannot tap link " + linkIndex + ": errno " + Native.getLastError());
        }
        return socket;
    }

    private static ByteBuffer struct(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each comes from struct.
    private static boolean set(int socket, int level, int name, ByteBuffer value) {
        return LIBC.setsockopt(socket, level, name, value.array(), value.capacity()) == 0;
    }

    private void carry(int from, int to, Duration delay) {
        BlockingQueue<Frame> underWay = new LinkedBlockingQueue<>();
        ByteBuffer buffer = ByteBuffer.allocateDirect(LARGEST_FRAME_BYTES);
        repeat(() -> {
            int length = (int) LIBC.read(from, buffer, buffer.capacity());
            if (length > 0) {
                byte[] bytes = new byte[length];
                buffer.get(0, bytes);
                underWay.add(new Frame(bytes, System.nanoTime() + delay.toNanos()));
            }
        });
        repeat(() -> Io.run(() -> {
            Frame frame = underWay.poll(100, TimeUnit.MILLISECONDS);
            if (frame != null) {
                while (frame.dueNanos() - System.nanoTime() > 0) {
                    LockSupport.parkNanos(frame.dueNanos() - System.nanoTime());
                }
                LIBC.write(to, frame.bytes(), frame.bytes().length);
            }
        }));
    }

    private void repeat(Runnable step) {
        threads.add(Thread.ofPlatform().daemon().start(() -> {
            while (open) {
                step.run();
            }
        }));
    }

    @Override
    public void close() {
        open = false;
        threads.forEach(thread -> Io.run(thread::join));
        sockets.forEach(LIBC::close);
        node.sh("ip link delete long0");
        Host.CONTROL.sh("ip netns delete remote; ip netns delete cable");
    }
}
