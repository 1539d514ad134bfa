package io.fairlead.speaker.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.bgp.message.Attributes;
import io.fairlead.bgp.session.Routes;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.claim.Announcers;
import io.fairlead.model.routing.RouteCommunity;
import io.fairlead.speaker.health.Forwarding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RouteTableTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.7");
    private static final Subnet HOST = Subnet.parse("192.0.2.7/32");
    private static final NodeAdvertisement TERMS =
            new NodeAdvertisement("ad", List.of("tor"), 200L, List.of("65000:1"), false);
    private static final Announcers NOBODY = new Announcers(null, List.of(), 0);

    private static RoutedAddress routed(
            int length, boolean singleNode, Map<String, Integer> weights, Announcers announcers) {
        return new RoutedAddress(
                ADDRESS,
                new ClaimRoutes(List.of(new ClaimRoutes.Route("ad", length, singleNode)), weights, false),
                announcers);
    }

    private static Map<Subnet, Attributes> table(
            String node, NodeAdvertisement terms, boolean leaving, RoutedAddress routed) {
        return new RouteTable(
                        node, new SpeakerSpec(List.of(), List.of(terms), leaving), Forwarding.WORKS, Set.of("tor"))
                .toPeer("tor", List.of(routed), true)
                .byPrefix();
    }

    @Test
    void onlyNodesWithPodsAdvertiseALocalAddressAndOnlyToTheNamedPeers() {
        RoutedAddress local = routed(32, false, Map.of("a", 4), NOBODY);
        assertThat(table("a", TERMS, false, local))
                .isEqualTo(Map.of(HOST, new Attributes(200L, null, Set.of(RouteCommunity.parse("65000:1")), 4, 0)));
        assertThat(table("b", TERMS, false, local)).isEmpty();
        assertThat(table("a", new NodeAdvertisement("ad", List.of("other"), null, List.of(), false), false, local))
                .isEmpty();
    }

    @Test
    void aNodeThatLeavesLosesByEveryRuleAndOneThatDoesNotForwardEvenToThat() {
        RoutedAddress anywhere = routed(32, false, null, NOBODY);
        Attributes leaving = table("a", TERMS, true, anywhere).get(HOST);
        assertThat(leaving.communities()).contains(RouteCommunity.GRACEFUL_SHUTDOWN);
        assertThat(leaving.localPreference()).isZero();
        assertThat(leaving.med()).isPositive();
        assertThat(leaving.padding()).isPositive();
        Attributes stopped =
                routes("a", Forwarding.STOPPED, Set.of(), anywhere).byPrefix().get(HOST);
        assertThat(stopped.med()).isGreaterThan(leaving.med());
        assertThat(stopped.padding()).isGreaterThan(leaving.padding());
        assertThat(table("a", TERMS.withdrawn(true), true, anywhere)).isEmpty();
        assertThat(table("a", TERMS.withdrawn(true), true, routed(32, false, Map.of("a", 1), NOBODY)))
                .containsOnlyKeys(HOST);
    }

    @Test
    void aStandbyThatTakesOverBeatsTheRouteThatTheDeadHolderLeftBehind() {
        RoutedAddress placed = routed(32, true, null, new Announcers("a", List.of("b", "c"), 5));
        RoutedAddress taken =
                placed.afterReport(new ClaimStatus("c", "eth0", 6, ClaimStatus.State.Announced, null, null, List.of()));
        assertThat(Stream.of(
                                table("c", TERMS, false, taken),
                                table("a", TERMS, true, placed),
                                table("b", TERMS, false, placed),
                                table("c", TERMS, false, placed))
                        .map(table -> table.get(HOST).med()))
                .isSorted()
                .doesNotHaveDuplicates();
        assertThat(table("d", TERMS, false, placed)).isEmpty();
    }

    @Test
    void anAddressThatOnlySomeNodesServeKeepsItsHostRouteBesideTheAggregate() {
        Subnet aggregate = Subnet.parse("192.0.2.0/24");
        assertThat(table("a", TERMS, false, routed(24, false, null, NOBODY))).containsOnlyKeys(aggregate);
        assertThat(table("a", TERMS, false, routed(24, false, Map.of("a", 2), NOBODY)))
                .containsOnlyKeys(aggregate, HOST);
    }

    private static Routes routes(String node, Forwarding forwarding, Set<String> settled, RoutedAddress routed) {
        return new RouteTable(node, new SpeakerSpec(List.of(), List.of(TERMS), false), forwarding, settled)
                .toPeer("tor", List.of(routed), true);
    }

    @Test
    void untilItForwardsANodeNeitherGivesARouteNorEndsThoseThatTheRouterKept() {
        assertThat(routes("a", Forwarding.NOT_YET, Set.of("tor"), routed(32, false, null, NOBODY)))
                .isEqualTo(new Routes(Map.of(), false));
    }

    @Test
    void aStandbyLetsTheHolderGoFirstAndHasALongerPath() {
        RoutedAddress placed = routed(32, true, null, new Announcers("a", List.of("b"), 5));
        Routes holder = routes("a", Forwarding.WORKS, Set.of(), placed);

        assertThat(holder.complete()).isTrue();
        assertThat(holder.byPrefix().get(HOST).padding()).isZero();
        assertThat(routes("b", Forwarding.WORKS, Set.of(), placed)).isEqualTo(new Routes(Map.of(), false));
        assertThat(routes("b", Forwarding.WORKS, Set.of("tor"), placed)
                        .byPrefix()
                        .get(HOST)
                        .padding())
                .isGreaterThan(2);
    }

    @Test
    void aWithheldAddressHasNoRouteInEitherMode() {
        Announcers held = new Announcers("a", List.of(), 1);
        assertThat(table("a", TERMS, false, routed(24, true, Map.of(), held))).isEmpty();
        assertThat(table("a", TERMS, false, routed(24, false, Map.of(), held))).isEmpty();
    }
}
