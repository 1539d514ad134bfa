package io.fairlead.model.balancing;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;

/**
 * The other balancers that serve a Service. A concurrency limit needs one place to count, so traffic is relayed
 * to the first of {@code ahead} that answers, and served here only if none does.
 *
 * @param ahead the relay ports of the balancers that rank before this one, in order
 * @param trusted the addresses that may relay to this one
 */
public record Relays(List<InetSocketAddress> ahead, Set<InetAddress> trusted) {
    public static final Relays NONE = new Relays(List.of(), Set.of());

    public Relays {
        ahead = List.copyOf(ahead);
        trusted = Set.copyOf(trusted);
    }
}
