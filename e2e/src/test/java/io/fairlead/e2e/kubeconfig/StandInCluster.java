package io.fairlead.e2e.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** API servers and proxies on loopback, which note who came and by which way. The servers are OIDC issuers too. */
final class StandInCluster implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    /** Names one authority, and takes a certificate from any. The handshake still proves the key. */
    private record AnyClient(X509Certificate authority) implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[] {authority};
        }
    }

    /** By the names that kubeconfigs use for them. */
    final Map<String, Integer> ports = new LinkedHashMap<>();

    private final List<HttpServer> servers = new ArrayList<>();
    private final List<StandInProxy> proxies = new ArrayList<>();
    private final List<String> visits = new CopyOnWriteArrayList<>();
    private volatile List<String> refused = List.of();

    StandInCluster(Path keys) throws Exception {
        SSLContext usual = tls(keys, "usual.p12");
        serve("USUAL", https(usual));
        serve("RENAMED", https(tls(keys, "renamed.p12")));
        serve("PLAIN", HttpServer.create());
        proxy("PROXY", new StandInProxy(new ServerSocket(0, 0, LOOPBACK), false));
        proxy("GUARDED", new StandInProxy(new ServerSocket(0, 0, LOOPBACK), true));
        proxy("SECURE", new StandInProxy(usual.getServerSocketFactory().createServerSocket(0, 0, LOOPBACK), false));
    }

    /** From now on, a visit that has one of these texts gets a 401. */
    void refuse(String... texts) {
        refused = List.of(texts);
    }

    /** One line for each request since the last call. */
    List<String> takeVisits() {
        List<String> taken = List.copyOf(visits);
        visits.clear();
        proxies.forEach(proxy -> proxy.ways().clear());
        return taken;
    }

    private static SSLContext tls(Path keys, String store) throws Exception {
        try (InputStream pem = Files.newInputStream(keys.resolve("ca.crt"))) {
            var authority =
                    (X509Certificate) CertificateFactory.getInstance("X.509").generateCertificate(pem);
            return SSLUtils.sslContext(
                    Keys.ofServer(keys.resolve(store)), new TrustManager[] {new AnyClient(authority)});
        }
    }

    private static HttpsServer https(SSLContext context) throws IOException {
        HttpsServer server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(context) {
            @Override
            public void configure(HttpsParameters connection) {
                SSLParameters parameters = context.getDefaultSSLParameters();
                parameters.setWantClientAuth(true);
                connection.setSSLParameters(parameters);
            }
        });
        return server;
    }

    private void serve(String name, HttpServer server) throws IOException {
        server.bind(new InetSocketAddress(LOOPBACK, 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::answer);
        server.createContext("/issuer", StandInCluster::issue);
        server.start();
        servers.add(server);
        ports.put(name, server.getAddress().getPort());
    }

    private void proxy(String name, StandInProxy proxy) {
        proxies.add(proxy);
        ports.put(name, proxy.port());
    }

    private void answer(HttpExchange exchange) throws IOException {
        String visit = describe(exchange);
        visits.add(visit);
        if (refused.stream().anyMatch(visit::contains)) {
            reply(exchange, 401, "{}");
        } else {
            reply(exchange, 200, """
                    {"major": "1", "minor": "34", "gitVersion": "v1.34.0", "metadata": {}, "items": []}""");
        }
    }

    private static void issue(HttpExchange exchange) throws IOException {
        if (exchange.getRequestMethod().equals("GET")) {
            reply(exchange, 200, """
                    {"token_endpoint": "https://127.0.0.1:%d/issuer/token"}""".formatted(exchange.getLocalAddress().getPort()));
        } else if (new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("refresh_token=first")) {
            reply(exchange, 200, """
                    {"access_token": "unused", "id_token": "%s", "refresh_token": "second"}""".formatted(Workplace.jwt(4_000_000_001L)));
        } else {
            reply(exchange, 400, "{}");
        }
    }

    private static void reply(HttpExchange exchange, int code, String json) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(code, json.length());
            exchange.getResponseBody().write(json.getBytes(UTF_8));
        }
    }

    private String describe(HttpExchange exchange) {
        List<String> facts = new ArrayList<>();
        facts.add(proxies.stream()
                .flatMap(proxy -> Stream.ofNullable(
                        proxy.ways().get(exchange.getRemoteAddress().getPort())))
                .findFirst()
                .orElse("direct"));
        facts.add("prefix=" + exchange.getRequestURI().getPath().replaceFirst("/(version|apis?/).*", "/"));
        if (exchange instanceof HttpsExchange secure && secure.getSSLSession() instanceof ExtendedSSLSession session) {
            session.getRequestedServerNames().forEach(name -> facts.add("sni=" + ((SNIHostName) name).getAsciiName()));
            facts.add(chain(session));
        }
        exchange.getRequestHeaders().entrySet().stream()
                .map(header -> header.getKey().toLowerCase(Locale.ROOT) + "=" + String.join(",", header.getValue()))
                .filter(header -> header.matches("(host=|authorization=|impersonate-).*")
                        || (exchange instanceof HttpsExchange && header.startsWith("proxy-")))
                .sorted()
                .forEach(facts::add);
        return String.join("; ", facts) + ";";
    }

    private static String chain(ExtendedSSLSession session) {
        try {
            return Stream.of(session.getPeerCertificates())
                    .map(each ->
                            ((X509Certificate) each).getSubjectX500Principal().getName())
                    .collect(joining(" "));
        } catch (SSLPeerUnverifiedException none) {
            return "no certificate";
        }
    }

    @Override
    public void close() throws IOException {
        servers.forEach(server -> server.stop(0));
        for (StandInProxy proxy : proxies) {
            proxy.close();
        }
    }
}
