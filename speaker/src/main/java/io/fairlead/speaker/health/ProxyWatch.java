package io.fairlead.speaker.health;

import io.fairlead.model.annotations.NodeReport.ServiceProxy;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks this node's service proxy how it is, as a cloud's load balancer would. */
public final class ProxyWatch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ProxyWatch.class);
    private static final Duration INTERVAL = Duration.ofSeconds(2);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final int port;
    private final ProxyJudge judge;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("service proxy").unstarted(this::watch);
    private volatile ServiceProxy verdict;
    private volatile boolean everAnswered;

    /** Port 0 turns it off. */
    public ProxyWatch(int port, boolean answeredBefore) {
        this.port = port;
        judge = new ProxyJudge(answeredBefore);
        everAnswered = answeredBefore;
        verdict = port == 0 ? ServiceProxy.Unchecked : ServiceProxy.Pending;
    }

    public void start() {
        if (port != 0) {
            thread.start();
        }
    }

    public ServiceProxy verdict() {
        return verdict;
    }

    public boolean everAnswered() {
        return everAnswered;
    }

    private void watch() {
        try {
            while (true) {
                ServiceProxy next = judge.judge(ask(), System.nanoTime() / 1_000_000);
                if (next != verdict) {
                    LOG.info(
                            "The service proxy, by its health port {}, is {}",
                            port,
                            next.name().toLowerCase(Locale.ROOT));
                }
                verdict = next;
                everAnswered = judge.everAnswered();
                Thread.sleep(INTERVAL);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** The older client blocks in the kernel, so its time-outs hold even when this process gets no processor time. */
    private ProxyJudge.Answer ask() {
        try {
            var request = (HttpURLConnection)
                    URI.create("http://127.0.0.1:" + port + "/healthz").toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout((int) PATIENCE.toMillis());
            request.setReadTimeout((int) PATIENCE.toMillis());
            request.setInstanceFollowRedirects(false);
            request.setRequestProperty("Connection", "close");
            try {
                return request.getResponseCode() == 200 ? ProxyJudge.Answer.HEALTHY : ProxyJudge.Answer.UNHEALTHY;
            } finally {
                request.disconnect();
            }
        } catch (IOException silent) {
            return ProxyJudge.Answer.NONE;
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
