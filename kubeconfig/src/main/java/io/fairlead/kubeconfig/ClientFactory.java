package io.fairlead.kubeconfig;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.URI;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes fabric8's HTTP clients for one server and user.
 *
 * @param tap gives the listener that a WebSocket to some address is to have in place of its own
 */
record ClientFactory(
        ServerTls tls,
        @Nullable OutboundProxy outbound,
        Login login,
        Impersonation impersonation,
        BiFunction<URI, WebSocket.Listener, WebSocket.Listener> tap)
        implements HttpClient.Factory {
    private record UserAgent(String name) implements Interceptor {
        @Override
        public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            builder.setHeader("User-Agent", name);
        }
    }

    @Override
    public HttpClient.Builder newBuilder() {
        return new PooledClient.Assembly(this)
                .connectTimeout(10, SECONDS)
                .addOrReplaceInterceptor("proxy", outbound)
                .addOrReplaceInterceptor("impersonation", impersonation)
                .addOrReplaceInterceptor("login", login);
    }

    @Override
    public HttpClient.Builder newBuilder(Config config) {
        HttpClient.Builder builder =
                newBuilder().addOrReplaceInterceptor("agent", new UserAgent(config.getUserAgent()));
        builder.tag(config.getRequestConfig());
        return builder.connectTimeout(config.getConnectionTimeout(), MILLISECONDS);
    }
}
