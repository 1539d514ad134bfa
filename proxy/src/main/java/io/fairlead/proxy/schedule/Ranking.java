package io.fairlead.proxy.schedule;

import io.fairlead.model.balancing.Backend;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The order of balancers, which each of them works out alike. The first that answers counts for all. */
public final class Ranking {
    private static final int RELAYS_WATCHED = 4;

    private Ranking() {}

    /**
     * The relay ports of the balancers that come before this one.
     *
     * @param preferredNodes the address's holder, then its standbys, so that traffic from the LAN needs no relay
     */
    public static List<InetSocketAddress> ahead(
            List<Backend> balancers, List<String> preferredNodes, Set<InetAddress> own) {
        Set<String> seen = new HashSet<>();
        Set<String> self = balancers.stream()
                .filter(each -> own.contains(each.address().getAddress()))
                .map(Backend::pod)
                .collect(Collectors.toSet());
        return balancers.stream()
                .sorted(Comparator.comparing(Backend::terminating)
                        .thenComparingInt(each -> preferredNodes.contains(each.node())
                                ? preferredNodes.indexOf(each.node())
                                : Integer.MAX_VALUE)
                        .thenComparing(Backend::pod)
                        .thenComparing(each -> each.address().getAddress() instanceof Inet6Address))
                .takeWhile(each -> !self.contains(each.pod()))
                .filter(each -> seen.add(each.pod()))
                .limit(RELAYS_WATCHED)
                .map(Backend::address)
                .toList();
    }
}
