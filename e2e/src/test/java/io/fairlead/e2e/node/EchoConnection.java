package io.fairlead.e2e.node;

import static io.fairlead.e2e.lab.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.model.addresses.Ip;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** A TCP connection to a pod's echo, which is used once a second until it breaks or is closed. */
final class EchoConnection implements AutoCloseable {
    private static final int MOST_ECHOES = 2_000;

    private final Socket socket;
    private final AtomicInteger echoes = new AtomicInteger();
    private final Thread user;

    EchoConnection(Host client, Ip address) throws IOException {
        socket = client.call(() -> new Socket(address.toInetAddress(), NodeTest.ECHO_PORT));
        socket.setSoTimeout(120_000);
        user = Thread.ofPlatform().daemon().start(this::use);
        assertWorks();
    }

    private void use() {
        try {
            while (echoes.get() < MOST_ECHOES) {
                socket.getOutputStream().write('x');
                if (socket.getInputStream().read() != 'x') {
                    return;
                }
                echoes.incrementAndGet();
                Io.pause(Duration.ofSeconds(1));
            }
        } catch (IOException broken) {
            // The thread's end says so.
        }
    }

    boolean isBroken() {
        return !user.isAlive();
    }

    void assertWorks() {
        int before = echoes.get();
        eventually().until(() -> isBroken() || echoes.get() > before + 1);
        assertThat(isBroken())
                .as("whether the connection to %s is broken", socket.getInetAddress())
                .isFalse();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
