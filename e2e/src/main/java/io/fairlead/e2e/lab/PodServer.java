package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What runs in a lab pod: HTTP and a UDP echo on one port. */
public final class PodServer implements AutoCloseable {
    private static final Pattern WAIT = Pattern.compile("wait=([0-9]{1,2})s");

    private final HttpServer http;
    private final DatagramSocket udp;

    public PodServer(Host host, int port, HttpHandler handler) {
        http = host.call(() -> HttpServer.create(new InetSocketAddress(port), 1024));
        http.createContext("/", handler);
        http.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        http.start();
        udp = host.call(() -> new DatagramSocket(port));
        Thread.ofPlatform().daemon().start(this::echo);
    }

    /**
     * Replies with the pod's name, at /client with the request's source, and at /forwarded-for with that header. To
     * ?wait=2s it replies after that time, as the examples' image whoami does.
     */
    public static HttpHandler naming(String pod) {
        return exchange -> reply(
                exchange,
                switch (exchange.getRequestURI().getPath()) {
                    case "/client" ->
                        Ip.of(exchange.getRemoteAddress().getAddress().getAddress())
                                .toString();
                    case "/forwarded-for" ->
                        String.valueOf(exchange.getRequestHeaders().getFirst("X-Forwarded-For"));
                    default -> waited(exchange) ? "Hostname: " + pod : pod;
                });
    }

    private static boolean waited(HttpExchange exchange) {
        Matcher asked = WAIT.matcher(String.valueOf(exchange.getRequestURI().getQuery()));
        if (!asked.matches()) {
            return false;
        }
        Io.pause(Duration.ofSeconds(Integer.parseInt(asked.group(1))));
        return true;
    }

    public static void reply(HttpExchange exchange, String line) throws IOException {
        try (exchange) {
            byte[] body = (line + "\n").getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private void echo() {
        while (!udp.isClosed()) {
            DatagramPacket packet = new DatagramPacket(new byte[1500], 1500);
            try {
                udp.receive(packet);
                udp.send(packet);
            } catch (IOException lost) {
                // As any datagram may be.
            }
        }
    }

    @Override
    public void close() {
        http.stop(0);
        udp.close();
    }
}
