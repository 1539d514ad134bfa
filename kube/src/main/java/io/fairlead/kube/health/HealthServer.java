package io.fairlead.kube.health;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.fairlead.kube.queue.RetriedTask;
import io.prometheus.metrics.exporter.httpserver.MetricsHandler;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** /healthz, /readyz and /metrics. They are a side line: a port that is taken is logged and tried again. */
public final class HealthServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HealthServer.class);

    private final RetriedTask binder;
    private volatile @Nullable HttpServer server;
    private volatile BooleanSupplier ready = () -> false;

    public HealthServer(InetSocketAddress address, PrometheusRegistry registry) {
        binder = new RetriedTask(
                "serve health and metrics on port " + address.getPort(), Duration.ZERO, () -> bind(address, registry));
        if (address.getPort() != 0) {
            binder.request();
            binder.start();
        }
    }

    private void bind(InetSocketAddress address, PrometheusRegistry registry) {
        try {
            HttpServer bound = HttpServer.create(address, 0);
            bound.createContext("/metrics", new MetricsHandler(registry));
            bound.createContext("/healthz", exchange -> answer(exchange, true));
            bound.createContext("/readyz", exchange -> answer(exchange, ready.getAsBoolean()));
            // A thread each, so that a client which stalls cannot make the probes fail.
            bound.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
            bound.start();
            server = bound;
            LOG.debug("Serving health and metrics on {}", address);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void answer(HttpExchange exchange, boolean fine) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(fine ? 200 : 503, -1);
        }
    }

    public void beReadyWhile(BooleanSupplier condition) {
        ready = condition;
    }

    @Override
    public void close() {
        binder.close();
        HttpServer bound = server;
        if (bound != null) {
            bound.stop(0);
        }
    }
}
