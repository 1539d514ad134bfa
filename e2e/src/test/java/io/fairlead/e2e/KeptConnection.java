package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.e2e.lab.Host;
import io.fairlead.e2e.lab.Io;
import io.fairlead.model.addresses.Ip;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;

/** One TCP connection from the client, which fails if anything breaks it. */
final class KeptConnection implements AutoCloseable {
    private final Socket socket;
    private final BufferedReader replies;

    KeptConnection(Host client, Ip address) throws IOException {
        socket = client.call(() -> new Socket(address.toInetAddress(), 80));
        socket.setSoTimeout(20_000);
        replies = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        assertWorks();
    }

    void assertWorks() {
        Io.run(() -> socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: web\r\n\r\n".getBytes(UTF_8)));
        assertThat(replies.lines().filter("web"::equals).findFirst())
                .as("a reply on the open connection")
                .isPresent();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
