package io.fairlead.e2e.release;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.model.addresses.Ip;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** Asks the pod web for its page five times a second, until that fails once. */
final class Caller implements AutoCloseable {
    private static final int MOST_CALLS = 3_000;
    private static final int PATIENCE_MILLIS = 20_000;

    private final String name;
    private final AtomicInteger answers = new AtomicInteger();
    private volatile boolean closed;
    private volatile Exception failure;
    private volatile long failedAtNanos;

    private Caller(Host client, Ip address, int port, int callsPerConnection) {
        name = (callsPerConnection == 1 ? "new connections to " : "the open connection to ") + address.withPort(port);
        InetSocketAddress target = new InetSocketAddress(address.toInetAddress(), port);
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (!closed && answers.get() < MOST_CALLS) {
                    call(client.call(() -> connect(target)), callsPerConnection);
                }
            } catch (IOException | RuntimeException broken) {
                failedAtNanos = System.nanoTime();
                failure = broken;
            }
        });
    }

    static Caller onOneConnection(Host client, Ip address, int port) {
        return new Caller(client, address, port, MOST_CALLS);
    }

    static Caller onNewConnections(Host client, Ip address, int port) {
        return new Caller(client, address, port, 1);
    }

    private static Socket connect(InetSocketAddress target) throws IOException {
        Socket socket = new Socket();
        socket.connect(target, PATIENCE_MILLIS);
        socket.setSoTimeout(PATIENCE_MILLIS);
        return socket;
    }

    private void call(Socket socket, int times) throws IOException {
        try (socket) {
            BufferedReader replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            for (int i = 0; i < times && !closed; i++) {
                socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: web\r\n\r\n".getBytes(UTF_8));
                if (replies.lines().noneMatch("web"::equals)) {
                    throw new IOException("closed without an answer");
                }
                answers.incrementAndGet();
                Io.pause(Duration.ofMillis(200));
            }
        }
    }

    /** Waits for each to be answered once more. */
    static void assertWork(String when, Iterable<Caller> callers) {
        for (Caller caller : callers) {
            int before = caller.answers.get();
            eventually().alias(caller.name).until(() -> caller.failure != null || caller.answers.get() > before);
            assertThat(caller.failure).as("%s, %s", caller.name, when).isNull();
        }
    }

    /** Waits for it to fail, and returns when it did. */
    long awaitFailureNanos() {
        eventually().alias("the end of " + name).until(() -> failure != null);
        return failedAtNanos;
    }

    @Override
    public void close() {
        closed = true;
    }
}
