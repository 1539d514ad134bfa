package io.fairlead.cli.tunnel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.balancing.Backend;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Finds out whether one Service's NodePorts can be reached from here, and which nodes are to get traffic. */
final class NodePortSurvey {
    private static final int PATIENCE_MS = 1_000;
    private static final int KUBE_PROXY_HEALTH_PORT = 10256;

    /**
     * What to try.
     *
     * @param healthCheck whether {@code port} is the healthCheckNodePort
     */
    record Question(Map<String, Ip> nodes, int port, boolean healthCheck) {
        static Question of(Service service, List<Node> nodes) {
            Integer healthPort = service.getSpec().getHealthCheckNodePort();
            // UDP gives no sign of life, so for a Service with nothing else kube-proxy's own port stands in.
            int tcpPort = service.getSpec().getPorts().stream()
                    .filter(port -> Services.protocol(port).equals("TCP") && port.getNodePort() != null)
                    .map(ServicePort::getNodePort)
                    .findFirst()
                    .orElse(KUBE_PROXY_HEALTH_PORT);
            String family =
                    service.getSpec().getIpFamilies().stream().findFirst().orElse("IPv4");
            Map<String, Ip> addresses = new TreeMap<>();
            nodes.forEach(node -> node.getStatus().getAddresses().stream()
                    .sorted(Comparator.comparing(address -> !"InternalIP".equals(address.getType())))
                    .flatMap(address -> Ip.tryParse(address.getAddress()).stream())
                    .filter(address -> address.family().name().equals(family))
                    .findFirst()
                    .ifPresent(address -> addresses.put(node.getMetadata().getName(), address)));
            return new Question(addresses, requireNonNullElse(healthPort, tcpPort), healthPort != null);
        }
    }

    /** {@code usable} is every node, or under a health check those that pass it. */
    record Answer(boolean reachable, Map<String, Ip> usable) {
        static final Answer NONE = new Answer(false, Map.of());

        List<Backend> backends(int nodePort) {
            return usable.entrySet().stream()
                    .map(node -> new Backend(
                            node.getKey(),
                            "",
                            new InetSocketAddress(node.getValue().toInetAddress(), nodePort)))
                    .toList();
        }
    }

    private enum Sign {
        NONE,
        NO_PODS,
        SERVING
    }

    private final Runnable onChange;
    private final AtomicBoolean asking = new AtomicBoolean();
    private @Nullable Question question;
    private Answer answer = Answer.NONE;

    NodePortSurvey(Runnable onChange) {
        this.onChange = onChange;
    }

    /**
     * Waits only for a new question. An old one is asked again in the background, unless that would only disturb pods
     * that are known to be in reach.
     */
    synchronized Answer latest(Question asked, boolean inDoubt) {
        if (!asked.equals(question)) {
            question = asked;
            answer = ask(asked);
        } else if ((asked.healthCheck || !answer.reachable || inDoubt) && asking.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> refresh(asked));
        }
        return answer;
    }

    private void refresh(Question asked) {
        Answer fresh = ask(asked);
        boolean changed;
        synchronized (this) {
            changed = asked.equals(question) && !fresh.equals(answer);
            answer = changed ? fresh : answer;
        }
        asking.set(false);
        if (changed) {
            onChange.run();
        }
    }

    private static Answer ask(Question question) {
        Map<String, Sign> signs = new ConcurrentHashMap<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            question.nodes.forEach((node, address) -> threads.execute(() -> signs.put(node, sign(address, question))));
        }
        Map<String, Ip> usable = new TreeMap<>(question.nodes);
        usable.keySet().removeIf(node -> question.healthCheck && signs.get(node) != Sign.SERVING);
        return new Answer(signs.values().stream().anyMatch(sign -> sign != Sign.NONE), usable);
    }

    private static Sign sign(Ip node, Question question) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(node.toInetAddress(), question.port), PATIENCE_MS);
            if (!question.healthCheck) {
                return Sign.SERVING;
            }
            socket.setSoTimeout(PATIENCE_MS);
            socket.getOutputStream().write("GET /healthz HTTP/1.0\r\n\r\n".getBytes(UTF_8));
            String status = new String(socket.getInputStream().readNBytes("HTTP/1.0 200".length()), UTF_8);
            return status.endsWith(" 200") ? Sign.SERVING : status.endsWith(" 503") ? Sign.NO_PODS : Sign.NONE;
        } catch (IOException silence) {
            return Sign.NONE;
        }
    }
}
