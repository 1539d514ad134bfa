package io.fairlead.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fairlead.e2e.lab.Host;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;

/** A server that runs a script for each connection and then closes it, for what no HTTP library would send. */
final class ScriptedPod implements AutoCloseable {
    interface Script {
        void run(Peer client) throws Exception;
    }

    /** Either end of a connection. */
    record Peer(Socket socket, BufferedReader in) implements AutoCloseable {
        static Peer of(Socket socket) throws IOException {
            socket.setSoTimeout(20_000);
            return new Peer(socket, new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)));
        }

        /** A {@code |} stands for CR LF. */
        void send(String text) throws IOException {
            socket.getOutputStream().write(text.replace("|", "\r\n").getBytes(UTF_8));
        }

        /** The lines up to an empty one, joined by {@code |}. */
        String head() {
            return String.join(
                    "|", in.lines().takeWhile(line -> !line.isEmpty()).toList());
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }

    private final AtomicInteger connections = new AtomicInteger();
    private final ServerSocket server;

    ScriptedPod(Host host, int port, Script script) {
        server = host.call(() -> new ServerSocket(port));
        Thread.ofPlatform().daemon().start(() -> accept(script));
    }

    int connections() {
        return connections.get();
    }

    private void accept(Script script) {
        try {
            while (true) {
                Socket socket = server.accept();
                connections.incrementAndGet();
                Thread.ofPlatform().daemon().start(() -> serve(socket, script));
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    private static void serve(Socket socket, Script script) {
        try (socket) {
            script.run(Peer.of(socket));
        } catch (Exception ended) {
            // Tests judge by what the client sees.
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
