package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.model.addresses.Ip;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Asks a pod whose name starts with web for its page five times a second, until that fails once. */
public final class Caller implements AutoCloseable {
    /** A connection that is silent for this long counts as broken. */
    public static final Duration PATIENCE = Duration.ofSeconds(20);

    /** The times are those of {@link System#nanoTime}. */
    public record Failure(long openedAt, long at, Exception cause) {}

    private final String name;
    private final AtomicInteger answers = new AtomicInteger();
    private volatile boolean closed;
    private volatile @Nullable Failure failure;

    private Caller(Host client, Ip address, int port, int callsPerConnection) {
        name = (callsPerConnection == 1 ? "a new connection to " : "the open connection to ") + address.withPort(port);
        Thread.ofPlatform().daemon().start(() -> {
            while (!closed && failure == null) {
                long openedAt = System.nanoTime();
                try (Socket socket = connect(client, address, port)) {
                    call(socket, callsPerConnection);
                } catch (IOException | RuntimeException broken) {
                    failure = new Failure(openedAt, System.nanoTime(), broken);
                }
            }
        });
    }

    public static Caller onOneConnection(Host client, Ip address, int port) {
        return new Caller(client, address, port, Integer.MAX_VALUE);
    }

    public static Caller onNewConnections(Host client, Ip address, int port) {
        return new Caller(client, address, port, 1);
    }

    public static Socket connect(Host client, Ip address, int port) {
        return client.call(() -> {
            Socket socket = new Socket();
            socket.connect(new InetSocketAddress(address.toInetAddress(), port), (int) PATIENCE.toMillis());
            socket.setSoTimeout((int) PATIENCE.toMillis());
            return socket;
        });
    }

    private void call(Socket socket, int times) throws IOException {
        BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        for (int i = 0; i < times && !closed; i++) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: web\r\n\r\n".getBytes(UTF_8));
            if (replies.lines().noneMatch(line -> line.startsWith("web"))) {
                throw new IOException("closed without an answer");
            }
            answers.incrementAndGet();
            Io.pause(Duration.ofMillis(200));
        }
    }

    /** Waits until it is answered once more, or has failed. */
    public Optional<Failure> awaitAnswer() {
        int before = answers.get();
        Cluster.eventually().alias(name).until(() -> failure != null || answers.get() > before);
        return Optional.ofNullable(failure);
    }

    public Failure awaitFailure() {
        Cluster.eventually().alias("the end of " + name).until(() -> failure != null);
        return Optional.ofNullable(failure).orElseThrow();
    }

    @Override
    public String toString() {
        return name;
    }

    @Override
    public void close() {
        closed = true;
    }
}
