package io.fairlead.operator.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.BfdSpec;
import io.fairlead.api.v1beta1.BgpAdvertisementSpec;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.Community;
import io.fairlead.api.v1beta1.NodePeer;
import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.PoolSpec;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.model.addresses.Family;
import io.fairlead.operator.pools.Pool;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrdersTest {
    static final String PEER = "{myASN: 64513, peerASN: 64512, peerAddress: 10.0.0.1}";

    static BgpConfig config(String peer, String advertisement) {
        return config(List.of(Map.entry("tor", peer)), advertisement);
    }

    private static BgpConfig config(List<Map.Entry<String, String>> oldestFirst, String advertisement) {
        KubernetesSerialization yaml = new KubernetesSerialization();
        Map<String, PeerSpec> peers = new LinkedHashMap<>();
        oldestFirst.forEach(
                peer -> peers.put(peer.getKey(), yaml.unmarshal("---\n" + peer.getValue(), PeerSpec.class)));
        return new BgpConfig(
                peers,
                Map.of("ad", yaml.unmarshal("---\n" + advertisement, BgpAdvertisementSpec.class)),
                Map.of("fast", BfdSpec.every(50)),
                List.of(
                        new Community.Alias("quiet", "65535:65282"),
                        new Community.Alias("twice", "1:1"),
                        new Community.Alias("twice", "1:2")),
                "fairlead-system");
    }

    private static NodeFacts node(String name, boolean cordoned, SpeakerSpec orders, boolean up) {
        List<BgpSession> sessions = up
                ? List.of(new BgpSession(
                        name, "tor", BgpSession.State.Established, List.of(Family.IPv4), null, null, null))
                : List.of();
        return TestFacts.node(name)
                .labels(Map.of("rack", name))
                .cordoned(cordoned)
                .bgp(new NodeBgp(orders, sessions, "10.0.0.9", Set.of(), Set.of(), false))
                .build();
    }

    private record Cluster(BgpConfig config, List<NodeFacts> nodes) {
        SpeakerSpec of(NodeFacts node) {
            return new Orders(config, nodes, Map.of(), false).of(node, NodePeers.of(node, config));
        }
    }

    private static Cluster orders(BgpConfig config, List<NodeFacts> nodes) {
        return new Cluster(config, nodes);
    }

    private static SpeakerSpec firstOrders(String peer, String advertisement) {
        return orders(config(peer, advertisement), List.of()).of(node("a", false, SpeakerSpec.NO_BGP, false));
    }

    @Test
    void inputAsPeopleTypeItGivesTheSameOrders() {
        assertThat(firstOrders(
                        "{myASN: 1, localASN: 7, dynamicASN: ' Internal', peerAddress: ' FD00:0::1', holdTime: 1m 30S, bfdProfile: 'Fast '}",
                        "{peers: [' TOR'], communities: [Quiet, 'LARGE: 1:2:3', '65535 : 65282']}"))
                .isEqualTo(firstOrders(
                        "{myASN: 7, peerASN: 7, peerAddress: 'fd00::1', bfdProfile: fast}",
                        "{communities: ['65535:65282', '1:2:3']}"))
                .satisfies(orders -> assertThat(orders.advertisements()).hasSize(1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            peerAddress: router                          | "router" is not an IP address
            peerAddress: 'fe80::1'                       | set interface instead
            peerAddress: tor-1.lan                       | Names are not looked up
            peerAddress: 10.0.0.1/24                     | has a prefix length
            peerAddress: '10.0.0.1:179'                  | Put that into peerPort
            peerAddress: '[fd00::1]:179'                 | Put that into peerPort
            peerAddress: 'fd00::1%eth0'                  | only a link-local address
            peerAddress: 'fe80::1%'                      | as in fe80::1%eth0
            peerAddress: 10.0.0.1, gracefulRestartTime: 2h | from 3s to 4095s
            peerAddress: 10.0.0.1, holdTime: 2s          | at least 3s
            peerAddress: 10.0.0.1, holdTime: 2d          | whole seconds up to 65535
            peerAddress: 10.0.0.1, bfdProfile: fsat      | There is no BFDProfile "fsat"
            peerAddress: 10.0.0.1, routerID: '::2'       | must be an IPv4 address
            peerAddress: 10.0.0.1, sourceAddress: '::2'  | another IP family
            interface: up0, passwordSecret: {name: a, namespace: b} | in the namespace fairlead-system
            """)
    void aPeerThatBecomesInvalidSaysWhyAndKeepsItsSessions(String fields, String cause) {
        BgpConfig config = config("{myASN: 1, peerASN: 2, " + fields + "}", "{}");
        NodeFacts node = node("a", false, firstOrders(PEER, "{}"), true);
        assertThat(orders(config, List.of(node)).of(node)).isEqualTo(node.bgp().orders());
        Finding ready = new BgpReport(config, List.of(node), List.of())
                .ofPeer("tor", config.peers().get("tor"));
        assertThat(ready.reason()).isEqualTo("InvalidEntry");
        assertThat(ready.message()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {communities: [twice]}     | several values: 1:1, 1:2
            {communities: ['70000:1']} | is not a community
            {peers: [torr]}            | There is no BGPPeer "torr"
            {ipAddressPools: [other]}  | There is no pool "other"
            {serviceSelectors: [{matchLabels: {a=b: c}}]} | the key "a=b"
            {aggregationLength: 16}    | 192.0.0.0/16 reaches beyond pool lan
            """)
    void anAdvertisementSaysWhatIsWrongWithIt(String spec, String cause) {
        BgpConfig config = config(PEER, spec);
        Pool pool = Pool.parse("lan", Map.of(), PoolSpec.of(List.of("192.0.2.0/24")));
        assertThat(new BgpReport(config, List.of(), List.of(pool))
                        .ofAdvertisement(config.advertisements().get("ad"))
                        .message())
                .contains(cause);
    }

    @Test
    void aPeerNamesAKeyThatCannotExistEvenWhileItsSessionsAreUp() {
        String peer = PEER.replace("}", ", nodeSelectors: [{matchExpressions: [{key: a=b, operator: DoesNotExist}]}]}");
        BgpConfig config = config(peer, "{}");
        Finding ready = new BgpReport(config, List.of(node("a", false, firstOrders(peer, "{}"), true)), List.of())
                .ofPeer("tor", config.peers().get("tor"));
        assertThat(ready.holds()).isTrue();
        assertThat(ready.message()).contains("the key \"a=b\"");
    }

    @Test
    void aCordonedNodeStaysAsALastResortAndAnUnfitOneWithdrawsOnlyWhileAnotherHasASession() {
        SpeakerSpec usual = firstOrders(PEER, "{}");
        NodeFacts cordoned = node("a", true, usual, true);
        Fitness flawed = new Fitness(Fitness.Flaw.NETWORK_UNAVAILABLE, false, null, Set.of());
        NodeFacts unfit = TestFacts.node("a")
                .health(cordoned.health())
                .fitness(flawed)
                .bgp(cordoned.bgp())
                .build();

        for (boolean otherIsUp : List.of(true, false)) {
            for (NodeFacts leaver : List.of(cordoned, unfit)) {
                NodeFacts other = node("b", false, usual, otherIsUp);
                SpeakerSpec orders =
                        orders(config(PEER, "{}"), List.of(leaver, other)).of(leaver);
                assertThat(orders.leaving()).isTrue();
                assertThat(orders.advertisements().getFirst().withdrawn()).isEqualTo(otherIsUp && leaver.equals(unfit));
            }
        }
    }

    @Test
    void aNodeThatNoPeerSelectsHasNoPartAndNoOrderHoldsAPassword() {
        assertThat(firstOrders(PEER.replace("}", ", nodeSelectors: [{matchLabels: {rack: b}}]}"), "{}"))
                .isEqualTo(SpeakerSpec.NO_BGP);
        assertThat(firstOrders(PEER.replace("}", ", password: sesame}"), "{}").toString())
                .contains("signed=true")
                .doesNotContain("sesame");
    }

    @ParameterizedTest
    @CsvSource({"' FE80:0::1%eth0', fe80::1, eth0", "'[fe80::1%br-Lan.7]', fe80::1, br-Lan.7", "'[fd00::1]', fd00::1,"})
    void anAddressMayHaveBracketsAndALink(String typed, String address, String link) {
        NodePeer peer = firstOrders(PEER.replace("10.0.0.1", "'" + typed + "'"), "{}")
                .peers()
                .getFirst();
        assertThat(peer.address()).isEqualTo(address);
        assertThat(peer.interfaceName()).isEqualTo(link);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bfdProfile: fast                                            | 18
            bfdProfile: fast, gracefulRestartTime: 1m                   | 60
            bfdProfile: fast, nodeSelectors: [{matchLabels: {rack: a}}] |
            holdTime: 9s                                                |
            """)
    void aRestartIsWaitedForBrieflyOnlyWithBfdAndAnotherNode(String fields, Integer seconds) {
        List<NodeFacts> nodes =
                List.of(node("a", false, SpeakerSpec.NO_BGP, false), node("b", false, SpeakerSpec.NO_BGP, false));
        SpeakerSpec orders = orders(config("{" + fields + ", " + PEER.substring(1), "{}"), nodes)
                .of(nodes.getFirst());
        assertThat(orders.peers().getFirst().restartSeconds()).isEqualTo(seconds);
    }

    @Test
    void ofTwoPeersForOneRouterTheFirstStaysAndTheOtherNamesIt() {
        BgpConfig both =
                config(List.of(Map.entry("older", PEER.replace("64513", "65000")), Map.entry("tor", PEER)), "{}");
        NodeFacts connected = node("a", false, firstOrders(PEER, "{}"), true);
        assertThat(orders(both, List.of(connected)).of(connected))
                .isEqualTo(connected.bgp().orders());
        Finding ready = new BgpReport(both, List.of(connected), List.of())
                .ofPeer("older", both.peers().get("older"));
        assertThat(ready.reason()).isEqualTo("DuplicatePeer");
        assertThat(ready.message()).contains("The BGPPeer tor names the same router");

        NodeFacts fresh = node("a", false, SpeakerSpec.NO_BGP, false);
        assertThat(orders(both, List.of(fresh)).of(fresh).peers())
                .extracting(NodePeer::name)
                .containsExactly("older");
    }

    @Test
    void anEditThatMakesADuplicateEndsNoSession() {
        String second = PEER.replace("10.0.0.1", "10.0.0.2");
        SpeakerSpec before = orders(config(List.of(Map.entry("two", second), Map.entry("tor", PEER)), "{}"), List.of())
                .of(node("a", false, SpeakerSpec.NO_BGP, false));
        NodeFacts node = node("a", false, before, true);
        assertThat(orders(config(List.of(Map.entry("two", PEER), Map.entry("tor", PEER)), "{}"), List.of(node))
                        .of(node))
                .isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeSelectors: [{matchLabels: {rack: b}}] | 1
            sourceAddress: 10.0.0.7                   | 2
            """)
    void peersForOtherNodesOrFromOtherAddressesAreNoDuplicates(String fields, int peersOfA) {
        BgpConfig both = config(
                List.of(Map.entry("other", "{" + fields + ", " + PEER.substring(1)), Map.entry("tor", PEER)), "{}");
        NodeFacts node = node("a", false, SpeakerSpec.NO_BGP, false);
        assertThat(NodePeers.of(node, both).displacedBy()).isEmpty();
        assertThat(orders(both, List.of(node)).of(node).peers()).hasSize(peersOfA);
    }
}
