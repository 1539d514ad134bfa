package io.fairlead.kubeconfig;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The proxy on the way to a server. It adds the proxy's credentials to each request. */
final class OutboundProxy implements Interceptor {
    private static final Set<String> SCHEMES = Set.of("http", "https", "socks5", "socks5h");

    final Url proxy;
    /** With SOCKS it is a secret for the {@link ProxyRelay}, which keeps this machine's other users out. */
    final @Nullable String authorization;

    private final String origin;
    private final AtomicBoolean warned = new AtomicBoolean();

    private OutboundProxy(String url, String origin) {
        this.origin = origin;
        proxy = Url.parse(url)
                .filter(parsed -> SCHEMES.contains(parsed.scheme()))
                .orElseThrow(() -> new UserError("Cannot use " + origin + ": it is not an http, https or socks5 URL."));
        String login = proxy.login();
        if (isSocks()) {
            authorization = "Bearer " + UUID.randomUUID();
        } else if (login != null) {
            // The JDK would drop Basic credentials from a CONNECT. It reads this when its first client starts.
            System.setProperty("jdk.http.auth.tunneling.disabledSchemes", "");
            authorization = HttpClientUtils.basicCredentials(login);
        } else {
            authorization = null;
        }
    }

    static @Nullable OutboundProxy of(Section cluster, Url server, Map<String, String> environment) {
        return cluster.has("proxy-url")
                ? new OutboundProxy(cluster.text("proxy-url"), cluster.describe("proxy-url"))
                : fromEnvironment(server, environment);
    }

    static @Nullable OutboundProxy fromEnvironment(Url server, Map<String, String> environment) {
        String variable = server.isHttps() ? "HTTPS_PROXY" : "HTTP_PROXY";
        String url = inEitherCase(variable, environment);
        return url.isEmpty() || NoProxy.covers(inEitherCase("NO_PROXY", environment), server)
                ? null
                : new OutboundProxy(url, variable);
    }

    private static String inEitherCase(String variable, Map<String, String> environment) {
        String value = environment.getOrDefault(variable, "");
        return value.isEmpty() ? environment.getOrDefault(variable.toLowerCase(Locale.ROOT), "") : value;
    }

    boolean isSocks() {
        return proxy.scheme().startsWith("socks");
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        if (authorization != null) {
            builder.setHeader("Proxy-Authorization", authorization);
        }
    }

    @Override
    public void afterConnectionFailure(HttpRequest request, Throwable failure) {
        warnOnce(failure);
    }

    /** The command's own message names only the cluster. */
    void warnOnce(Throwable failure) {
        if (!warned.getAndSet(true)) {
            LoggerFactory.getLogger(OutboundProxy.class)
                    .warn("No connection through the proxy {}, from {}: {}", proxy, origin, Text.cause(failure));
        }
    }
}
