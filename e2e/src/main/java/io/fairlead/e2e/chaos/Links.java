package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.time.Duration;

/** What a node's link goes through on an ordinary day. Each method returns once the link is well again. */
final class Links {
    /** The bytes of a frame of filler, one of which leaves the queue each millisecond. */
    private static final int FRAME_A_MILLISECOND = 1000;

    private static final int HEADERS = 42;
    private static final int DISCARD_PORT = 9;

    private Links() {}

    /** The kernel ends it, so it is no longer on a busy machine. */
    static void dropFrames(Host node, Duration time) {
        drop(node, time, "");
    }

    static void loseFrames(Host node, int percent, Duration time) {
        drop(node, time, "numgen random mod 100 < " + percent);
    }

    private static void drop(Host node, Duration time, String match) {
        Host.CONTROL.run("nft", """
                table netdev link {
                  set ailing { type ifname; flags timeout; elements = { "%1$s" timeout %2$dms }; }
                  chain from { type filter hook ingress device "%1$s" priority 0; iifname @ailing %3$s drop; }
                  chain towards { type filter hook egress device "%1$s" priority 0; oifname @ailing %3$s drop; }
                }
                """.formatted(node.name(), time.toMillis(), match));
        try {
            Io.pause(time);
        } finally {
            Host.CONTROL.run("nft", "delete table netdev link");
        }
    }

    /**
     * Puts as much filler into a slow queue as takes this long to leave it, so that frames wait behind it. The kernel
     * times this too. It is one direction only, since two waits could add up.
     */
    static void holdFrames(Host node, boolean outgoing, Duration time) {
        Host sender = outgoing ? node : Host.CONTROL;
        Host receiver = outgoing ? Host.CONTROL : node;
        String device = outgoing ? "eth0" : node.name();
        sender.sh("tc qdisc add dev %s root tbf rate %dbps burst 1600 limit 10000000"
                .formatted(device, FRAME_A_MILLISECOND * 1000));
        try {
            sender.call(() -> fill(receiver, time.toMillis()));
            Io.pause(time.plusMillis(500));
        } finally {
            sender.sh("tc qdisc delete dev " + device + " root");
        }
    }

    private static boolean fill(Host receiver, long frames) throws IOException {
        byte[] filler = new byte[FRAME_A_MILLISECOND - HEADERS];
        var packet = new DatagramPacket(filler, filler.length, receiver.ipv4().toInetAddress(), DISCARD_PORT);
        for (long sent = 0; sent < frames; ) {
            // A socket blocks once it has much in the queue.
            try (DatagramSocket socket = new DatagramSocket()) {
                for (long batch = Math.min(frames, sent + 40); sent < batch; sent++) {
                    socket.send(packet);
                }
            }
        }
        return true;
    }

    /** Lets the node send 100 Mbit/s, behind a queue of 1,000 packets. Returns what tc counted. */
    static String throttle(Host node, Runnable meanwhile) {
        node.sh("tc qdisc add dev eth0 root tbf rate 100mbit burst 32k limit 1514000");
        try {
            meanwhile.run();
            return node.sh("tc -s qdisc show dev eth0 | grep Sent").strip();
        } finally {
            node.sh("tc qdisc delete dev eth0 root");
        }
    }
}
