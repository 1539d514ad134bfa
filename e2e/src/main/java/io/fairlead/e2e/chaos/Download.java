package io.fairlead.e2e.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.fairlead.e2e.lab.Caller;
import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.PodServer;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;

/** A download that fills whatever link it takes. */
final class Download {
    static final int PORT = 8081;
    private static final int CHUNK = 1 << 16;
    private static final long LENGTH = 1L << 30;

    private Download() {}

    static PodServer serveFrom(Host pod) {
        // BBR, which some machines default to, would keep the link's queue short. Every kernel has Reno.
        pod.sh("echo reno > /proc/sys/net/ipv4/tcp_congestion_control");
        return new PodServer(pod, PORT, Download::send);
    }

    private static void send(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, LENGTH);
            byte[] chunk = new byte[CHUNK];
            for (long sent = 0; sent < LENGTH; sent += CHUNK) {
                exchange.getResponseBody().write(chunk);
            }
        }
    }

    /** Reads for this long, and returns what broke it, if anything did. */
    static Optional<String> fetch(Host client, Ip address, Duration time) {
        long end = System.nanoTime() + time.toNanos();
        try (Socket socket = Caller.connect(client, address, PORT)) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: download\r\n\r\n".getBytes(UTF_8));
            while (System.nanoTime() < end) {
                socket.getInputStream().skipNBytes(CHUNK);
            }
            return Optional.empty();
        } catch (IOException | RuntimeException broken) {
            return Optional.of("the download from " + address + " broke: " + broken);
        }
    }
}
