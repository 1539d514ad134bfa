package io.fairlead.proxy;

import io.fairlead.model.balancing.Backend;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** A server that runs a script for each connection. */
final class FakePod implements AutoCloseable {
    interface Script {
        void run(Wire wire) throws Exception;
    }

    interface Answer {
        String to(Wire.Message request) throws Exception;
    }

    final AtomicInteger connections = new AtomicInteger();
    private final String name;
    private final ServerSocket server = new ServerSocket();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    FakePod(String name, InetSocketAddress address, Script script) throws IOException {
        this.name = name;
        server.bind(address, 1000);
        threads.execute(() -> {
            try {
                while (true) {
                    Socket socket = server.accept();
                    connections.incrementAndGet();
                    threads.execute(() -> serve(socket, script));
                }
            } catch (IOException | RejectedExecutionException closed) {
                // The test is over.
            }
        });
    }

    private static void serve(Socket socket, Script script) {
        try (socket) {
            script.run(new Wire(socket));
        } catch (Exception ended) {
            // Scripts run until the balancer hangs up. Tests judge by what the client sees.
        }
    }

    static Script greeting(String name) {
        return wire -> wire.send(name + "\n").in.transferTo(wire.socket.getOutputStream());
    }

    static Script answering(Answer answer) {
        return wire -> {
            while (true) {
                String body = answer.to(wire.message());
                wire.send("HTTP/1.1 200 OK|Content-Length: " + body.length() + "||" + body);
            }
        };
    }

    Backend backend() {
        return new Backend(name, "node-" + name, (InetSocketAddress) server.getLocalSocketAddress());
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
