package io.fairlead.cluster.placement;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeAdvertisement;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.AddressRange;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutePlanTest {
    private static final Link LAN =
            new Link("eth0", Mac.parse("02:00:00:00:00:01"), List.of(Subnet.parse("10.0.0.2/24")), true, List.of());
    private static final Fitness PROXY_AWAY_SINCE_100 =
            new Fitness(Fitness.Flaw.PROXY_SILENT, false, null, Set.of(), 100L);

    private List<NodeFacts> nodes = List.of(node("a", Fitness.FIT, "tor"));
    private List<String> podNodes = List.of("a");
    private String localTo;
    private long changedMs;
    private ClaimStatus status = report(ClaimStatus.State.Announced);
    private ClaimRoutes before;

    private static ClaimStatus report(ClaimStatus.State state) {
        return new ClaimStatus("a", "eth0", 1, state, null, null, List.of());
    }

    private static NodeFacts node(String name, Fitness fitness, String... peers) {
        SpeakerSpec orders = new SpeakerSpec(
                List.of(), List.of(new NodeAdvertisement("ad", List.of(peers), null, List.of(), false)), false);
        List<BgpSession> sessions = Stream.of(peers)
                .map(peer -> new BgpSession(
                        name, peer, BgpSession.State.Established, List.of(Family.IPv4), null, null, null))
                .toList();
        return TestFacts.node(name)
                .links(LAN)
                .fitness(fitness)
                .bgp(new NodeBgp(orders, sessions, "", Set.of(), Set.of(), false))
                .build();
    }

    private ClaimRoutes plan(String address, String poolRange) {
        return planFor(address).routes(AddressRange.parse(poolRange)::contains, before);
    }

    private RoutePlan planFor(String address) {
        BgpAdvertisementSpec wide = new BgpAdvertisementSpec(null, null, null, null, null, null, 16, null, null, null);
        Topology topology = new Topology(
                new TreeMap<>(nodes.stream().collect(toMap(NodeFacts::name, node -> node))),
                List.of(),
                Map.of(
                        "default/web",
                        new Backends(
                                Backends.Way.DIRECT,
                                List.of(new Endpoints(Family.IPv4, podNodes, List.of())),
                                changedMs,
                                podNodes.isEmpty() ? Set.of() : Set.of(Family.values()))),
                Map.of("ad", wide));
        ClaimMember member = new ClaimMember("default", "web", "uid", "1", null, null, List.of(), localTo);
        ClaimSpec claim = new ClaimSpec(address, "pool", List.of(member), true, true, Placement.NOWHERE);
        return new RoutePlan(
                topology, new PlacementInput(Ip.parse(address), claim, status, Map.of(), List.of(Map.of()), null));
    }

    private Map<String, Integer> weights() {
        return plan("192.0.2.9", "192.0.2.0/24").weights();
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.9, 192.0.0.0/8, 16, false",
        "192.0.2.9, 192.0.2.0/24, 24, false",
        "10.0.0.9, 10.0.0.7-10.0.0.12, 30, true",
        "10.0.0.7, 10.0.0.7-10.0.0.12, 32, true"
    })
    void aPrefixStaysInsideThePoolAndOnlyNeighboursNeedAHolder(String address, String pool, int length, boolean onLan) {
        assertThat(plan(address, pool))
                .isEqualTo(new ClaimRoutes(List.of(new ClaimRoutes.Route("ad", length, false)), null, onLan));
    }

    @Test
    void underPolicyLocalEachNodeWeighsAsMuchAsItsPods() {
        localTo = "web";
        podNodes = List.of("a", "b", "a");
        assertThat(weights()).isEqualTo(Map.of("a", 2, "b", 1));
    }

    @Test
    void aServiceWithNoPodHasNoRoute() {
        podNodes = List.of();
        assertThat(weights()).isEmpty();
    }

    @Test
    void anAddressOnTheLanHasARouteOnlyOnceItIsFoundFreeOrIfItHadOne() {
        ClaimRoutes free = plan("10.0.0.9", "10.0.0.0/24");
        status = report(ClaimStatus.State.Blocked);
        before = free;
        assertThat(plan("10.0.0.9", "10.0.0.0/24").withheld()).isTrue();

        status = null;
        assertThat(plan("10.0.0.9", "10.0.0.0/24")).isEqualTo(free);
        before = null;
        assertThat(plan("10.0.0.9", "10.0.0.0/24").withheld()).isTrue();
        assertThat(weights()).as("an address that no neighbour can have").isNull();
    }

    @Test
    void aNodeWhoseProxyRestartsKeepsTheRoutesOfServicesThatHaveNotChanged() {
        nodes = List.of(node("a", Fitness.FIT, "tor"), node("b", PROXY_AWAY_SINCE_100, "tor"));
        assertThat(weights()).isNull();
        changedMs = 200;
        assertThat(weights()).isEqualTo(Map.of("a", 0));
    }

    @Test
    void aNodeKeepsARouteThatNoOtherGivesToOneOfItsRouters() {
        nodes = List.of(node("a", Fitness.FIT, "tor"), node("b", PROXY_AWAY_SINCE_100, "tor", "second"));
        changedMs = 200;
        assertThat(weights()).containsOnlyKeys("a", "b");
    }

    @ParameterizedTest
    @CsvSource({
        "192.0.2.9, , '', true, NoEndpoints, 1",
        "192.0.2.9, web, '', true, NoLocalEndpoints, 0",
        "192.0.2.9, web, elsewhere, true, NoLocalEndpoints, 0",
        "192.0.2.9, , a, false, NoBgpSession, 0",
        "10.0.0.9, , a, true, , 1"
    })
    void anAddressThatNoNodeAdvertisesHasACauseOrOnlyWaits(
            String address, String local, String pod, boolean peers, String reason, int ready) {
        localTo = local;
        status = null;
        podNodes = pod.isEmpty() ? List.of() : List.of(pod);
        nodes = peers ? nodes : List.of(TestFacts.node("a").links(LAN).build());

        RoutePlan.Unserved unserved = planFor(address).unserved(plan(address, "0.0.0.0/0"));
        assertThat(unserved.cause() == null ? null : unserved.cause().reason()).isEqualTo(reason);
        assertThat(unserved.ready()).hasSize(ready);
    }
}
