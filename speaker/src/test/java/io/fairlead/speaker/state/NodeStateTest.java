package io.fairlead.speaker.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.DhcpLeaseSpec;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.model.addresses.Ip;
import io.fairlead.speaker.dhcp.DhcpDuty;
import io.fairlead.speaker.dhcp.DhcpNews;
import io.fairlead.speaker.dhcp.DhcpPart;
import io.fairlead.speaker.l2.Assignment;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeStateTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.1");
    private static final ClaimRoutes ROUTES =
            new ClaimRoutes(List.of(new ClaimRoutes.Route("ad", 32, false)), null, true);
    private static final SpeakerSpec ORDERS = new SpeakerSpec(
            List.of(), List.of(new NodeAdvertisement("ad", List.of("tor"), null, List.of(), false)), false);
    private static final DhcpLeaseSpec LEASE = new DhcpLeaseSpec(
            new DhcpLeaseSpec.Owner("default/web", "home", null, null),
            "02:00:00:00:00:99",
            null,
            null,
            null,
            "a",
            List.of(),
            null,
            false);

    private final ProtocolLog protocols = new ProtocolLog();

    private static ClaimStatus status(String node, int term, ClaimStatus.State state) {
        return state == null ? null : new ClaimStatus(node, "eth0", term, state, null, null, List.of());
    }

    /** Node a holds it, b stands by, and every node advertises it. */
    private static KnownClaim claim(Ip address, ClaimStatus status, String uid) {
        Placement placement = new Placement("a", List.of("b"), null, 1, Map.of());
        return new KnownClaim(
                new Assignment(address, placement, true, status, false), ROUTES, uid, uid == null ? null : "1");
    }

    private NodeState running(String node) {
        NodeState state = new NodeState(node, SavedState.NONE, protocols);
        state.setOrders(ORDERS);
        state.setClaim(claim(ADDRESS, null, "first"));
        state.claimsListed();
        state.begin();
        protocols.lines.clear();
        return state;
    }

    private NodeState restarted() {
        SavedState saved = new SavedState(
                List.of(claim(ADDRESS, status("b", 2, ClaimStatus.State.Announced), null)),
                Map.of("web", new KnownLease("uid", LEASE, null, null)),
                Map.of(),
                ORDERS,
                SavedState.NONE.witnessed(),
                Map.of());
        NodeState state = new NodeState("b", saved, protocols);
        state.resume();
        assertThat(protocols.lines).containsExactly("show life for 1", "lease web");
        protocols.lines.clear();
        return state;
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # node, stored, own,      lease, answers, routes, role
            a,          ,          , NOT,   true,    true,
            c,          ,          , NOT,   false,   true,
            c,          , Announced, NOT,   true,    true,
            a,          , Blocked,   NOT,   true,    false,
            c, Blocked,            , NOT,   false,   false,
            a, Blocked,   Announced, NOT,   true,    true,
            a, Announced, Announced, HOLDS, true,    true,   KEEPER
            b, Announced,          , HOLDS, true,    true,   STANDBY
            b, Announced, Announced, HOLDS, true,    true,   KEEPER
            a, Announced,          , ENDED, false,   false,  KEEPER
            c, Announced,          , ENDED, false,   false,
            """)
    void aDutyFollowsFromTheClaimTheLeaseAndTheNodesOwnReport(
            String node,
            ClaimStatus.State stored,
            ClaimStatus.State own,
            Duty.Leased leased,
            boolean answers,
            boolean routes,
            DhcpPart.Role role) {
        Duty duty = Duty.of(node, ORDERS, claim(ADDRESS, status("a", 1, stored), "uid"), status(node, 1, own), leased);
        assertThat(duty.answer() != null).isEqualTo(answers);
        assertThat(duty.route() != null).isEqualTo(routes);
        if (leased == Duty.Leased.NOT) {
            assertThat(duty.lease()).isNull();
        } else {
            assertThat(duty.lease()).returns(role, DhcpDuty::role).returns(true, DhcpDuty::advertises);
        }
    }

    @Test
    void aChangeOfOneClaimTellsOfThatAddressAlone() {
        NodeState state = running("b");
        state.setClaim(claim(ADDRESS.plus(1), null, "second"));
        state.setClaim(claim(ADDRESS, null, "first"));
        assertThat(protocols.lines).containsExactly("192.0.2.2 is routed to a", "192.0.2.2 is held by a");
    }

    @Test
    void aTakeoverReachesTheRoutersAtOnceAndIsThenWrittenAndSaved() {
        NodeState state = running("b");
        ClaimStatus takeover = status("b", 2, ClaimStatus.State.Announced);
        state.report(ADDRESS, takeover);
        assertThat(protocols.lines).containsExactly("192.0.2.1 is routed to b at once");
        assertThat(state.unwrittenReport(ADDRESS).orElseThrow().status()).isEqualTo(takeover);
        assertThat(state.toSave().claims()).containsExactly(claim(ADDRESS, takeover, null));
        state.setClaim(claim(ADDRESS, takeover, "first"));
        assertThat(state.unwrittenReport(ADDRESS)).isEmpty();
    }

    @Test
    void aClaimThatIsMadeAnewStartsAfreshOnTheLanAndKeepsItsRoute() {
        running("a").setClaim(claim(ADDRESS, null, "second"));
        assertThat(protocols.lines).containsExactly("192.0.2.1 is gone", "192.0.2.1 is held by a");
    }

    @Test
    void anAddressWhoseSavedLeaseHasEndedWaitsUntilItIsGrantedAgain() {
        NodeState state = restarted();
        state.report(new DhcpNews(Map.of(ADDRESS, false), Map.of()));
        state.begin();
        assertThat(protocols.lines).containsExactly("192.0.2.1 is leased as KEEPER", "1 advertisements");
        state.report(new DhcpNews(Map.of(ADDRESS, true), Map.of()));
        assertThat(protocols.lines).endsWith("192.0.2.1 is routed to b at once", "192.0.2.1 is held by b");
    }

    @Test
    void routesAreCompleteOnlyOnceTheApiServerHasListedTheClaims() {
        NodeState state = restarted();
        assertThat(state.takeUnsaved()).isFalse();
        state.begin();
        state.claimsListed();
        assertThat(state.toSave().leases()).containsOnlyKeys("web");
        state.leasesListed();
        assertThat(protocols.lines)
                .containsExactly(
                        "192.0.2.1 is routed to b",
                        "192.0.2.1 is held by b",
                        "1 advertisements",
                        "192.0.2.1 has no route",
                        "192.0.2.1 is gone",
                        "1 advertisements, complete",
                        "lease web is gone");
    }

    @Test
    void whatTheApiServerSaysInTimeReplacesTheFile() {
        NodeState state = restarted();
        state.setClaim(claim(ADDRESS, null, "first"));
        state.claimsListed();
        state.begin();
        assertThat(protocols.lines)
                .containsExactly("192.0.2.1 is routed to a", "192.0.2.1 is held by a", "1 advertisements, complete");
    }
}
