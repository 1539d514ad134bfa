package io.fairlead.cli.forward;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.fairlead.kube.readers.SliceEntry;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.text.Text;
import io.fairlead.proxy.core.Dialer;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Reaches a backend through the API server if it is known by its pod's name, and directly if by an address. */
public final class PortForwardDialer implements Dialer {
    /** The engine's own time-out is for a LAN. This way has two TLS handshakes, perhaps across the world. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /** The node dials on its own machine, so most runtimes refuse at once. */
    private static final Duration DIAL_TIME = Duration.ofMillis(30);
    /** For a pod whose last refusal came later, as it does where the runtime starts a program to dial. */
    private static final Duration SLOW_DIAL_TIME = Duration.ofSeconds(2);

    private final KubernetesClient client;
    private final Set<URI> refusedLate = ConcurrentHashMap.newKeySet();

    public PortForwardDialer(KubernetesClient client) {
        this.client = client;
    }

    /** The serving pods behind a Service's port, each once. An endpoint that is no pod cannot be reached this way. */
    public static List<Backend> backends(Collection<EndpointSlice> slices, ServicePort port) {
        return slices.stream()
                .flatMap(SliceEntry::of)
                .filter(entry -> entry.serving() && entry.portName().equals(requireNonNullElse(port.getName(), "")))
                .flatMap(entry -> Stream.ofNullable(entry.pod())
                        .filter(pod -> pod.matches("[a-z0-9][a-z0-9.-]*"))
                        .map(pod -> new Backend(
                                pod,
                                entry.node(),
                                InetSocketAddress.createUnresolved(pod, entry.port()),
                                entry.terminating())))
                .distinct()
                .sorted(Comparator.comparing(Backend::pod))
                .toList();
    }

    @Override
    public ChannelFuture dial(String service, Backend backend, EventLoop loop, Duration timeout) {
        if (!backend.address().isUnresolved()) {
            return DIRECT.dial(service, backend, loop, timeout);
        }
        URI uri = URI.create("%sapi/v1/namespaces/%s/pods/%s/portforward?ports=%s"
                .formatted(
                        client.getMasterUrl(),
                        service.substring(0, service.indexOf('/')),
                        backend.pod(),
                        backend.address().getPort()));
        boolean doubted = refusedLate.contains(uri);
        PortForwardChannel channel = new PortForwardChannel(
                backend.address(), loop, doubted ? SLOW_DIAL_TIME : DIAL_TIME, () -> refusedLate.add(uri));
        var _ = loop.register(channel);
        var deadline = loop.schedule(
                () -> channel.failUnlessDialled(new IOException("no answer from the API server or the node")),
                PATIENCE.toMillis(),
                MILLISECONDS);
        // Off the loop, because a credential plugin may have to run first.
        Thread.startVirtualThread(() -> open(uri, channel));
        return channel.dialled().addListener(dial -> {
            deadline.cancel(false);
            if (doubted && dial.isSuccess()) {
                refusedLate.remove(uri);
            }
        });
    }

    private void open(URI uri, PortForwardChannel channel) {
        try {
            client.getHttpClient()
                    .newWebSocketBuilder()
                    .uri(uri)
                    .subprotocol(PortForwardChannel.PROTOCOL)
                    .connectTimeout(PATIENCE.toMillis(), MILLISECONDS)
                    .buildAsync(channel.listener())
                    .join();
        } catch (RuntimeException failure) {
            channel.fail(new IOException(describe(failure)));
        }
    }

    private static String describe(Throwable failure) {
        for (Throwable each = failure; each != null; each = each.getCause()) {
            if (each instanceof WebSocketHandshakeException refused) {
                int code = refused.getResponse().code();
                return switch (code) {
                    case 401 -> "the cluster does not accept these credentials";
                    case 403 -> "you need the permissions get and create on pods/portforward";
                    case 404 -> "the pod is gone";
                    default -> "the API server cannot reach the pod's kubelet (HTTP " + code + ")";
                };
            }
        }
        return Text.cause(failure);
    }
}
