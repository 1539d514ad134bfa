package io.fairlead.e2e.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpHandler;
import io.fairlead.model.addresses.Ip;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;

/** Pods whose calls to /slow last until they are let go, so that "at the same time" does not depend on timing. */
public final class SlowCalls {
    private final List<String> atWork = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch gate = new CountDownLatch(1);

    /** A call that has been sent. */
    public record Call(Socket socket) {
        /** Waits for the whole response. */
        public String response() {
            return Io.get(() -> {
                try (socket) {
                    return new String(socket.getInputStream().readAllBytes(), UTF_8);
                }
            });
        }
    }

    public HttpHandler handlerOf(String pod) {
        return exchange -> {
            if (exchange.getRequestURI().getPath().equals("/slow")) {
                CountDownLatch current = gate;
                atWork.add(pod);
                Io.run(current::await);
            }
            PodServer.naming(pod).handle(exchange);
        };
    }

    public static List<Call> send(Host from, Ip address, int port, int count) {
        return from.call(() -> {
            List<Call> calls = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                Socket socket = new Socket();
                socket.connect(new InetSocketAddress(address.toInetAddress(), port), 30_000);
                socket.setSoTimeout(30_000);
                socket.getOutputStream()
                        .write("GET /slow HTTP/1.1\r\nHost: lab\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
                calls.add(new Call(socket));
            }
            return calls;
        });
    }

    /** Waits until this many calls have reached pods, and returns the pod of each. */
    public List<String> awaitAtWork(int count) {
        return Cluster.eventually()
                .pollInterval(Duration.ofMillis(1))
                .until(() -> List.copyOf(atWork), pods -> pods.size() >= count);
    }

    /** Lets the pods answer, and returns the responses. */
    public List<String> finish(List<Call> calls) {
        gate.countDown();
        List<String> responses = calls.stream().map(Call::response).toList();
        atWork.clear();
        gate = new CountDownLatch(1);
        return responses;
    }

    /** In how many rounds {@code pods} simultaneous calls land on as many different pods. */
    public int perfectRounds(Host from, Ip address, int port, int pods, int rounds) {
        int perfect = 0;
        for (int round = 0; round < rounds; round++) {
            List<Call> calls = send(from, address, port, pods);
            perfect += Set.copyOf(awaitAtWork(pods)).size() == pods ? 1 : 0;
            finish(calls);
        }
        return perfect;
    }
}
