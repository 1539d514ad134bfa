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

    @Nullable
    Target only;

    public Ticket(T owner, String port, InetAddress client) {
        this.owner = owner;
        this.port = port;
        this.client = client;
    }

    /** Before it asks: no other pod will do, and this one does even if it takes no new clients. */
    public void insistOn(Target target) {
        only = target;
    }
}
