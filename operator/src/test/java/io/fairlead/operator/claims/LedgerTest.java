package io.fairlead.operator.claims;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Ip;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LedgerTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.1");

    private final Ledger ledger = new Ledger();

    private static Claim routed(long version, ClaimStatus.State state) {
        ClaimMember member = new ClaimMember("default", "web", "uid", "1", null, null, List.of(), null);
        ClaimSpec spec = new ClaimSpec(ADDRESS.toString(), "p", List.of(member), true, true, Placement.NOWHERE)
                .withRoutes(new KubernetesSerialization().unmarshal("{}", ClaimRoutes.class));
        String mac = state == ClaimStatus.State.Blocked ? "02:aa:00:00:00:01" : null;
        ClaimStatus status = new ClaimStatus("a", "eth0", 1, state, mac, null, List.of());
        return new Claim(ADDRESS, version, spec, status);
    }

    private boolean wakesRoutedClaims(Claim claim) {
        ledger.observe(claim);
        return ledger.takeChanges().strangers;
    }

    @Test
    void routedClaimsAreWokenOnlyWhenAStrangerComesOrGoes() {
        assertThat(wakesRoutedClaims(routed(1, ClaimStatus.State.Checked))).isFalse();
        assertThat(wakesRoutedClaims(routed(2, ClaimStatus.State.Blocked))).isTrue();
        assertThat(wakesRoutedClaims(routed(3, ClaimStatus.State.Blocked))).isFalse();
        assertThat(ledger.hasStrangerIn(AddressRange.parse("192.0.2.0/24"))).isTrue();
        assertThat(wakesRoutedClaims(routed(4, ClaimStatus.State.Announced))).isTrue();
        assertThat(wakesRoutedClaims(routed(5, ClaimStatus.State.Blocked))).isTrue();

        ledger.forget(ADDRESS, 5);
        assertThat(ledger.takeChanges().strangers)
                .as("the machine outlasts the claim")
                .isFalse();
        assertThat(ledger.hasStrangerIn(AddressRange.parse("192.0.2.0/24"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({", true", "Blocked, true", "Announced, false"})
    void aStoredStrangerCountsUnlessItsAddressHasBeenFoundFreeSince(ClaimStatus.State state, boolean counts) {
        Stream.ofNullable(state).forEach(_ -> ledger.observe(routed(1, state)));

        ledger.recallStranger(ADDRESS);

        assertThat(ledger.strangers().contains(ADDRESS)).isEqualTo(counts);
    }

    @Test
    void aWatchThatLagsDoesNotBringBackAClaimThatWasReleased() {
        ledger.observe(routed(2, ClaimStatus.State.Announced));
        ledger.forget(ADDRESS, 2);
        ledger.observeWatched(routed(1, ClaimStatus.State.Checked));

        assertThat(ledger.claims()).isEmpty();
        assertThat(ledger.freeSinceReleasedBy("default/web")).containsExactly(ADDRESS);
    }
}
