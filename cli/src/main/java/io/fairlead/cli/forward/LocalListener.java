package io.fairlead.cli.forward;

import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServicePort;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fairlead.kube.readers.ServiceSpecs;
import io.fairlead.kube.readers.Services;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.balancing.Backend;
import io.fairlead.model.balancing.BalancedPort;
import io.fairlead.model.balancing.Policy;
import io.fairlead.model.balancing.Protocol;
import io.fairlead.model.text.Text;
import io.fairlead.model.text.UserError;
import io.fairlead.proxy.Balancer;
import io.fairlead.proxy.core.PodObserver;
import io.fairlead.proxy.schedule.Limits;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * How this machine listens for a Service.
 *
 * @param http whether every TCP port carries HTTP, whatever the Service says
 */
public record LocalListener(Ip address, boolean http) {
    public static final int FIRST_UNPRIVILEGED = 1024;

    private static final int THREADS = 2;

    public static Balancer newEngine(KubernetesClient client, PodObserver observer) {
        return new Balancer(Limits.DEFAULT, THREADS, new PortForwardDialer(client), observer);
    }

    /** Source ranges are about other machines, so they do not shut out this one's own programs. */
    public Policy policy(Service service) {
        if (!address.toInetAddress().isLoopbackAddress()) {
            return ServiceSpecs.policy(service);
        }
        return ServiceSpecs.policy(service.edit()
                .editSpec()
                .withLoadBalancerSourceRanges(List.of())
                .endSpec()
                .build());
    }

    /** Empty for a protocol that the engine does not carry. */
    public Optional<BalancedPort> port(ServicePort port, int local, List<Backend> backends) {
        return Protocol.of(port.getProtocol(), http ? "http" : port.getAppProtocol())
                .map(protocol -> new BalancedPort(
                        Services.protocol(port) + "/" + local + "/" + port.getPort(),
                        protocol,
                        new InetSocketAddress(address.toInetAddress(), local),
                        backends));
    }

    /** Why a port could not be opened. */
    public enum Obstacle {
        PRIVILEGES,
        ANOTHER_PROGRAM,
        OTHER;

        /** Java passes on the system's words, and no error number. */
        public static Obstacle of(Balancer.BindFailure failure) {
            String cause = Text.cause(failure.cause()).toLowerCase(Locale.ROOT);
            if (cause.contains("permission") && failure.port().listen().getPort() < FIRST_UNPRIVILEGED) {
                return PRIVILEGES;
            }
            return cause.contains("in use") ? ANOTHER_PROGRAM : OTHER;
        }
    }

    /** The cause alone, since each command has its own cure. */
    public String describe(Balancer.BindFailure failure) {
        String where = address.withPort(failure.port().listen().getPort());
        return switch (Obstacle.of(failure)) {
            case PRIVILEGES -> "Listening on %s needs privileges, because the port is below 1024.".formatted(where);
            case ANOTHER_PROGRAM -> "Another program listens on %s.".formatted(where);
            case OTHER -> "Cannot listen on %s: %s.".formatted(where, Text.cause(failure.cause()));
        };
    }

    /** Says at the start what would otherwise be said of every port. */
    public void requireOwnAddress() {
        try (Socket socket = new Socket()) {
            socket.bind(new InetSocketAddress(address.toInetAddress(), 0));
        } catch (IOException foreign) {
            throw new UserError("Cannot listen on %s (%s). Give --address one of this machine's own."
                    .formatted(address, Text.cause(foreign)));
        }
    }
}
