package io.fairlead.speaker.health;

import com.fasterxml.jackson.databind.JsonNode;
import io.fairlead.api.v1beta1.NodeReport.ServiceProxy;
import io.fairlead.kube.readers.Json;
import io.fairlead.model.time.Timers;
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
    private static final Duration INTERVAL = Duration.ofMillis(Timers.IN_USE.proxyCheckIntervalMs());
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private static final int LONGEST_BODY_BYTES = 4096;

    /**
     * How the proxy stands at one moment.
     *
     * @param isStarting whether it may have written no rule yet
     */
    public record Status(ServiceProxy verdict, Forwarding forwarding, boolean isStarting, boolean everAnswered) {}

    private final int port;
    private final ProxyJudge judge;
    private final Thread thread =
            Thread.ofPlatform().daemon().name("service proxy").unstarted(this::watch);
    private volatile Status status;

    /** Port 0 turns it off. */
    public ProxyWatch(int port, boolean answeredBefore) {
        this.port = port;
        judge = new ProxyJudge(answeredBefore);
        status = port == 0
                ? new Status(ServiceProxy.Unchecked, Forwarding.WORKS, false, answeredBefore)
                : new Status(ServiceProxy.Pending, Forwarding.NOT_YET, answeredBefore, answeredBefore);
    }

    public void start() throws IOException {
        if (port != 0) {
            if (Boot.isRecent()) {
                judge.distrustTheFirstAnswers();
            }
            thread.start();
        }
    }

    public Status status() {
        return status;
    }

    private void watch() {
        try {
            while (true) {
                ProxyJudge.Answer answer = ask();
                long nowMs = System.nanoTime() / 1_000_000;
                ServiceProxy next = judge.judge(answer, nowMs);
                if (next != status.verdict) {
                    LOG.info(
                            "The service proxy, by its health port {}, is {}",
                            port,
                            next.name().toLowerCase(Locale.ROOT));
                }
                status = new Status(next, judge.forwarding(nowMs), judge.isStarting(), judge.everAnswered());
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
                return request.getResponseCode() == 200
                                && !awaitsFirstSync(request.getInputStream().readNBytes(LONGEST_BODY_BYTES))
                        ? ProxyJudge.Answer.HEALTHY
                        : ProxyJudge.Answer.UNHEALTHY;
            } finally {
                request.disconnect();
            }
        } catch (IOException silent) {
            return ProxyJudge.Answer.NONE;
        }
    }

    /** kube-proxy answers 200 from its start. Since 1.33 its body has "healthy", and a "status" once it has written rules. */
    static boolean awaitsFirstSync(byte[] body) {
        try {
            JsonNode health = Json.MAPPER.readTree(body);
            return health.has("healthy")
                    && health.has("currentTime")
                    && health.path("status").isEmpty();
        } catch (IOException anotherProxy) {
            return false;
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
