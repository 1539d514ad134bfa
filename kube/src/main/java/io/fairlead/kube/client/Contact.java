package io.fairlead.kube.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.utils.URLUtils;
import io.fairlead.kube.queue.RetriedTask;
import io.fairlead.kubeconfig.Kubeconfig;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.fairlead.model.time.Timers;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds out whether this process hears the API server, since a watch that has been cut off just stays quiet. */
public final class Contact implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Contact.class);
    private static final Duration INTERVAL = Duration.ofMillis(Timers.IN_USE.contactIntervalMs());
    private static final Duration RETRY = Duration.ofSeconds(1);
    /** An API server that has just started refuses everyone for a moment. */
    private static final Duration LASTING = Duration.ofSeconds(20);

    private enum Reply {
        ANSWERED,
        REFUSED,
        NONE
    }

    private final KubernetesClient client;
    private final RetriedTask task = new RetriedTask("ask for the API server", Duration.ZERO, this::keep);
    private volatile long acceptedNanos = System.nanoTime();
    private volatile Reply last = Reply.ANSWERED;
    private volatile boolean shutOut;

    public Contact(KubernetesClient client) {
        this.client = client;
        task.start();
        task.requestAfter(INTERVAL);
    }

    /** Whether the API server answers, and no watch is failing. */
    public boolean hears() {
        return last == Reply.ANSWERED && !Watches.anyFails(_ -> true);
    }

    /** Whether the API server is there, and for some time either side has not accepted the other. */
    public boolean isShutOut() {
        return shutOut;
    }

    private void keep() {
        try {
            check(System::nanoTime);
            task.requestAfter(last == Reply.ANSWERED ? INTERVAL : RETRY);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    /** Asks the API server once, and draws the conclusions. */
    void check(LongSupplier nanos) throws InterruptedException {
        Reply reply = ask();
        if (reply == Reply.ANSWERED && last != Reply.ANSWERED) {
            LOG.info("The API server answers again, so everything is listed afresh");
            WatchExpiry.expireAll();
        }
        last = reply;
        if (reply != Reply.REFUSED && !Watches.anyFails(Contact::isRefusal)) {
            acceptedNanos = nanos.getAsLong();
        }
        shutOut = nanos.getAsLong() - acceptedNanos > LASTING.toNanos();
    }

    private Reply ask() throws InterruptedException {
        HttpClient http = client.getHttpClient();
        // Less than other requests get, so that an outage is known here first.
        long patienceMs = client.getConfiguration().getRequestTimeout() * 4L / 5;
        try {
            var request = http.newHttpRequestBuilder()
                    .uri(URLUtils.join(client.getMasterUrl().toString(), "version"))
                    .timeout(patienceMs, MILLISECONDS)
                    .build();
            int code = http.sendAsync(request, String.class)
                    .get(patienceMs, MILLISECONDS)
                    .code();
            return isRefusal(code) ? failed(Reply.REFUSED, "it does not accept the credentials") : Reply.ANSWERED;
        } catch (ExecutionException | TimeoutException | RuntimeException failure) {
            return failed(isDistrust(failure) ? distrusted() : Reply.NONE, Text.cause(failure));
        }
    }

    private Reply distrusted() {
        try {
            Kubeconfig.readAuthoritiesAgain(client.getHttpClient());
        } catch (UserError halfWritten) {
            LOG.debug("Keeping the old authority: {}", halfWritten.getMessage());
        }
        return Reply.REFUSED;
    }

    private Reply failed(Reply reply, String cause) {
        if (reply != last) {
            LOG.warn("Out of touch with the API server, and will keep trying: {}", cause);
        }
        return reply;
    }

    private static boolean isRefusal(int code) {
        return code == 401 || code == 403;
    }

    private static boolean isDistrust(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(CertificateException.class::isInstance);
    }

    @Override
    public void close() {
        task.close();
    }
}
