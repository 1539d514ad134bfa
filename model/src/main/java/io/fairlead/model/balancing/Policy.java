package io.fairlead.model.balancing;

import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.SourceRanges;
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

    public boolean admits(InetAddress client) {
        return sourceRanges.isEmpty() || SourceRanges.admit(sourceRanges, Ip.of(client.getAddress()));
    }
}
