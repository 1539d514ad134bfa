package io.fairlead.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.balancing.Backend;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;

/** UDP pods and clients. */
record Datagrams(Rig rig) {
    record Talker(DatagramSocket socket) {
        void send(String text) throws IOException {
            socket.send(new DatagramPacket(text.getBytes(UTF_8), text.length()));
        }

        String receive() throws IOException {
            return text(next(socket));
        }

        String ask(String text) throws IOException {
            send(text);
            return receive();
        }
    }

    private static DatagramPacket next(DatagramSocket socket) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[65_535], 65_535);
        socket.receive(packet);
        return packet;
    }

    private static String text(DatagramPacket packet) {
        return new String(packet.getData(), 0, packet.getLength(), UTF_8);
    }

    Backend pod(String name) throws IOException {
        return pod(name, "127.0.0.1");
    }

    /** Sends each datagram back, after its name. */
    Backend pod(String name, String ip) throws IOException {
        DatagramSocket socket = rig.closing(new DatagramSocket(new InetSocketAddress(ip, 0)));
        Thread.startVirtualThread(() -> {
            try {
                while (true) {
                    DatagramPacket packet = next(socket);
                    packet.setData((name + " " + text(packet)).getBytes(UTF_8));
                    socket.send(packet);
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
        return new Backend(name, "node-" + name, (InetSocketAddress) socket.getLocalSocketAddress());
    }

    Talker client(InetSocketAddress address) throws IOException {
        return client(address, "127.0.0.1");
    }

    Talker client(InetSocketAddress address, String from) throws IOException {
        DatagramSocket socket = rig.closing(new DatagramSocket(new InetSocketAddress(from, 0)));
        socket.connect(address);
        socket.setSoTimeout(20_000);
        return new Talker(socket);
    }
}
