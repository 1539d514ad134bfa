package io.fairlead.operator.claims;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OwedReportsTest {
    private static Claim order(String address, String holder, long version) {
        ClaimMember member = new ClaimMember("default", holder, "uid", "1", null, null, List.of(), null);
        ClaimSpec spec = new ClaimSpec(
                address, "p", List.of(member), true, false, new Placement(holder, List.of(), null, 1, Map.of()));
        return new Claim(Ip.parse(address), version, spec, null);
    }

    @Test
    void aWatchThatLagsCountsAgainstNoSpeaker() {
        Ledger ledger = new Ledger();
        Claim first = order("192.0.2.1", "a", 10);
        Claim second = order("192.0.2.2", "b", 11);
        ledger.observe(first);
        ledger.observe(second);
        assertThat(ledger.nodesOwingReports()).isEmpty();
        ledger.observeWatched(first);
        assertThat(ledger.nodesOwingReports()).containsOnly("a");
        ledger.observeWatched(second);
        assertThat(ledger.nodesOwingReports()).containsOnly("a", "b");
    }
}
