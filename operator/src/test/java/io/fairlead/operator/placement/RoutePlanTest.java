package io.fairlead.operator.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import io.fairlead.model.claim.MoveHistory;
import io.fairlead.operator.cluster.Endpoints;
import io.fairlead.operator.cluster.NodeFacts;
import io.fairlead.operator.cluster.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutePlanTest {
    private static final Link LAN =
            new Link("eth0", Mac.parse("02:00:00:00:00:01"), List.of(Subnet.parse("10.0.0.2/24")), true);

    private static ClaimRoutes plan(String address, String poolRange, String localTo, List<String> podNodes) {
        BgpAdvertisementSpec wide = new BgpAdvertisementSpec(null, null, null, null, null, null, 16, null, null, null);
        Topology topology = new Topology(
                new TreeMap<>(
                        Map.of("a", new NodeFacts("a", Map.of(), false, List.of(LAN), NodeFacts.Health.RESPONSIVE))),
                List.of(),
                _ -> List.of(new Endpoints(Family.IPv4, podNodes, List.of())),
                _ -> false,
                _ -> 0,
                Map.of("ad", wide));
        ClaimMember member = new ClaimMember("default", "web", "uid", "1", null, null, List.of(), localTo);
        ClaimSpec claim = new ClaimSpec(address, "pool", List.of(member), true, true, Placement.NOWHERE);
        return RoutePlan.of(
                topology,
                new PlacementInput(Ip.parse(address), claim, null, Map.of(), List.of(Map.of()), null, MoveHistory.NONE),
                List.of(AddressRange.parse(poolRange)));
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.9, 192.0.0.0/8, 16, false",
        "192.0.2.9, 192.0.2.0/24, 24, false",
        "10.0.0.9, 10.0.0.7-10.0.0.12, 30, true",
        "10.0.0.7, 10.0.0.7-10.0.0.12, 32, true"
    })
    void aPrefixStaysInsideThePoolAndOnlyNeighboursNeedAHolder(String address, String pool, int length, boolean onLan) {
        assertThat(plan(address, pool, null, List.of("a")))
                .isEqualTo(new ClaimRoutes(List.of(new ClaimRoutes.Route("ad", length, false)), null, onLan));
    }

    @Test
    void underPolicyLocalEachNodeWeighsAsMuchAsItsPods() {
        assertThat(plan("192.0.2.9", "192.0.2.0/24", "web", List.of("a", "b", "a"))
                        .weights())
                .isEqualTo(Map.of("a", 2, "b", 1));
    }
}
