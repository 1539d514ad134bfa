package io.fairlead.kubeconfig;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The JDK client for the present certificate. Open connections and TLS sessions would go on showing the one that they
 * began with, and the JDK cannot be told to drop them, so each new certificate gets a new client.
 */
final class ConnectionPool implements AutoCloseable {

    private final ClientFactory clients;
    private final Duration connectTimeout;
    private ServerTls tls;
    private @Nullable ClientCertificate certificate;
    private @Nullable ProxyRelay relay;
    private StandardHttpClient<?, ?, ?> client;

    ConnectionPool(ClientFactory clients, Duration connectTimeout) {
        this.connectTimeout = connectTimeout;
        this.clients = clients;
        tls = clients.tls();
        certificate = clients.login().certificate();
        client = open();
    }

    synchronized StandardHttpClient<?, ?, ?> client() {
        ClientCertificate latest = clients.login().certificate();
        if (!Objects.equals(latest, certificate) && !client.isClosed()) {
            certificate = latest;
            closeRelay();
            // The old client is left to finish its watches and streams. It ends once nothing refers to it.
            client = open();
        }
        return client;
    }

    synchronized void readAuthoritiesAgain() {
        tls = tls.readAgain();
        closeRelay();
        client = open();
    }

    private StandardHttpClient<?, ?, ?> open() {
        SSLContext context = tls.context(certificate);
        HttpClient.Factory jdk = new JdkHttpClientFactory() {
            @Override
            protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
                builder.sslContext(context);
            }
        };
        HttpClient.Builder builder = jdk.newBuilder()
                .connectTimeout(connectTimeout.toMillis(), MILLISECONDS)
                .followAllRedirects()
                .preferHttp11();
        OutboundProxy outbound = clients.outbound();
        if (outbound != null) {
            builder.proxyAddress(proxyAddress(outbound, context));
        }
        return (StandardHttpClient<?, ?, ?>) builder.build();
    }

    private InetSocketAddress proxyAddress(OutboundProxy outbound, SSLContext context) {
        if (outbound.proxy.scheme().equals("http")) {
            return InetSocketAddress.createUnresolved(outbound.proxy.host(), outbound.proxy.port());
        }
        // kubectl holds an HTTPS proxy to the cluster's authority, and even to its tls-server-name.
        ServerTls.Name name = tls.name();
        relay = new ProxyRelay(
                outbound, context.getSocketFactory(), name == null ? outbound.proxy.host() : name.host());
        return relay.address();
    }

    private void closeRelay() {
        if (relay != null) {
            relay.close();
        }
    }

    @Override
    public synchronized void close() {
        client.close();
        closeRelay();
    }
}
