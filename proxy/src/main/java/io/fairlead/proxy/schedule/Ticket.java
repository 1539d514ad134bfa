package io.fairlead.proxy.schedule;

import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One connection's, flow's or request's claim on a pod.
 *
 * @param <T> whoever waits for the answer
 */
public final class Ticket<T> {
    final T owner;
    final String port;
    final InetAddress client;
    long arrival;
    List<Pod> tried = List.of();

    @Nullable
    Target held;

    public Ticket(T owner, String port, InetAddress client) {
        this.owner = owner;
        this.port = port;
        this.client = client;
    }
}
