package io.fairlead.model.balancing;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.annotations.BalanceOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;

/**
 * How one Service's traffic is shared out, and who may send it.
 *
 * @param affinity how long a client keeps its pod after it was last seen; zero for no affinity
 */
public record Policy(BalanceOptions options, List<Subnet> sourceRanges, Duration affinity) {
    public Policy {
        sourceRanges = List.copyOf(sourceRanges);
    }

    public Policy(BalanceOptions options) {
        this(options, List.of(), Duration.ZERO);
    }

    /** As with kube-proxy, ranges restrict only the families that they name. */
    public boolean admits(InetAddress client) {
        if (sourceRanges.isEmpty()) {
            return true;
        }
        Ip ip = Ip.of(client.getAddress());
        return sourceRanges.stream().noneMatch(range -> range.address().family() == ip.family())
                || sourceRanges.stream().anyMatch(range -> range.contains(ip));
    }
}
