package io.fairlead.model.balancing;

import java.net.Inet6Address;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.function.Predicate;

/**
 * One listening socket and the pods behind it.
 *
 * @param name unique in its Service, such as {@code TCP/80}
 * @param advertised what clients dial, if not {@code listen}; the PROXY protocol tells it to the pod
 */
public record BalancedPort(
        String name,
        Protocol protocol,
        InetSocketAddress listen,
        List<InetSocketAddress> advertised,
        List<Backend> backends) {
    public BalancedPort {
        advertised = List.copyOf(advertised);
        backends = List.copyOf(backends);
    }

    public BalancedPort(String name, Protocol protocol, InetSocketAddress listen, List<Backend> backends) {
        this(name, protocol, listen, List.of(), backends);
    }

    /**
     * The backends that take new work from a client, chosen as kube-proxy chooses: those of the client's family,
     * and terminating ones only when there is no other.
     */
    public List<Backend> candidates(boolean ipv6Client) {
        List<Backend> ofFamily =
                preferring(backends, b -> b.address().getAddress() instanceof Inet6Address == ipv6Client);
        return preferring(ofFamily, backend -> !backend.terminating());
    }

    private static List<Backend> preferring(List<Backend> all, Predicate<Backend> preferred) {
        List<Backend> some = all.stream().filter(preferred).toList();
        return some.isEmpty() ? all : some;
    }
}
