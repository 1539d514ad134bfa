package io.fairlead.kube.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContactTest {
    private static final int HANGS_UP = 0;

    private volatile int status;
    private HttpServer server;
    private KubernetesClient client;
    private Contact contact;
    private long nanos;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
        server.createContext("/version", exchange -> {
            try (exchange) {
                if (status != HANGS_UP) {
                    exchange.sendResponseHeaders(status, -1);
                }
            }
        });
        server.start();
        Path file = Files.writeString(
                folder.resolve("config"), """
                clusters: [{name: test, cluster: {server: 'http://127.0.0.1:%d'}}]
                contexts: [{name: test, context: {cluster: test}}]
                """.formatted(server.getAddress().getPort()));
        client = Clusters.connect(Clusters.configure(file, "test", Map.of()));
        contact = new Contact(client);
        // The test asks, by a clock of its own.
        contact.close();
        nanos = System.nanoTime();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    private void elevenSecondsLater(int reply) throws InterruptedException {
        status = reply;
        nanos += Duration.ofSeconds(11).toNanos();
        contact.check(() -> nanos);
    }

    @ParameterizedTest
    @CsvSource({
        "200 200,         true,  false",
        "200 0 0 0,       false, false",
        "200 403,         false, false",
        "200 403 401,     false, true",
        "200 403 0 403,   false, false",
        "200 401 401 200, true,  false"
    })
    void onlyARefusalThatLastsShutsARoleOut(String replies, boolean hears, boolean shutOut)
            throws InterruptedException {
        for (String reply : replies.split(" ", -1)) {
            elevenSecondsLater(Integer.parseInt(reply));
        }
        assertThat(List.of(contact.hears(), contact.isShutOut())).containsExactly(hears, shutOut);
    }

    private static List<String> messagesToASocketFor(String query) {
        List<String> messages = new ArrayList<>();
        WebSocket.Listener listener = new WebSocket.Listener() {
            @Override
            public void onMessage(WebSocket socket, String text) {
                messages.add(text);
            }
        };
        Object socket = Proxy.newProxyInstance(
                WebSocket.class.getClassLoader(), new Class<?>[] {WebSocket.class}, (_, _, _) -> null);
        WatchExpiry.track(URI.create("/api/v1/pods?" + query), listener).onOpen((WebSocket) socket);
        return messages;
    }

    @Test
    void watchesExpireOnceWhenTheServerAnswersAgain() throws InterruptedException {
        List<String> watch = messagesToASocketFor("watch=true");
        List<String> tunnel = messagesToASocketFor("ports=80");
        elevenSecondsLater(200);
        elevenSecondsLater(HANGS_UP);
        assertThat(watch).isEmpty();

        elevenSecondsLater(200);
        elevenSecondsLater(200);
        assertThat(watch).singleElement().asString().contains("\"code\": 410");
        assertThat(tunnel).isEmpty();
    }
}
