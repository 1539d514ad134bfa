package io.fairlead.kubeconfig;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.StandardHttpClient;
import io.fabric8.kubernetes.client.http.StandardHttpClientBuilder;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import io.fabric8.kubernetes.client.http.StandardWebSocketBuilder;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketResponse;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

/** Puts fabric8's retries and interceptors in front of a {@link ConnectionPool}. */
final class PooledClient extends StandardHttpClient<PooledClient, ClientFactory, PooledClient.Assembly> {
    static final class Assembly extends StandardHttpClientBuilder<PooledClient, ClientFactory, Assembly> {
        Assembly(ClientFactory clients) {
            super(clients);
        }

        /** A builder that was derived from a client shares that one's connections. */
        @Override
        public HttpClient build() {
            return client == null
                    ? new PooledClient(this, new ConnectionPool(clientFactory, connectTimeout), new AtomicBoolean())
                    : new PooledClient(this, client.pool, client.getClosed());
        }

        @Override
        protected Assembly newInstance(ClientFactory clients) {
            return new Assembly(clients);
        }
    }

    final ConnectionPool pool;

    private PooledClient(Assembly builder, ConnectionPool pool, AtomicBoolean closed) {
        super(builder, closed);
        this.pool = pool;
    }

    @Override
    public CompletableFuture<HttpResponse<AsyncBody>> consumeBytesDirect(
            StandardHttpRequest request, AsyncBody.Consumer<List<ByteBuffer>> consumer) {
        // The JDK keeps a connection's first exchange while the connection lasts, and with it a whole page of a list.
        var reader = new AtomicReference<>(consumer);
        return pool.client()
                .consumeBytesDirect(
                        request, (bytes, body) -> requireNonNull(reader.get()).consume(bytes, body))
                .thenApply(response -> {
                    var _ = response.body().done().whenComplete((_, _) -> reader.set((_, _) -> {}));
                    return response;
                });
    }

    @Override
    public CompletableFuture<WebSocketResponse> buildWebSocketDirect(
            StandardWebSocketBuilder request, WebSocket.Listener listener) {
        URI uri = request.asHttpRequest().uri();
        return pool.client()
                .buildWebSocketDirect(request, builder.getClientFactory().tap().apply(uri, listener));
    }

    @Override
    protected void doClose() {
        pool.close();
    }
}
