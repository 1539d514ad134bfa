package io.fairlead.cluster.health;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.Finding;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.NodeInterface;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.ReturnPath;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.WaysBack;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each node has its default route on eth0, and the address arrives by a second link. */
class WayBackHealthTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    private String address = "192.0.2.100";
    private String link = "eth1";
    private @Nullable ClaimRoutes routes;

    /** Takes its name and any traits, such as "a Strict marked". */
    private NodeFacts node(String described) {
        List<String> words = List.of(described.split(" ", -1));
        String name = words.getFirst();
        Family family = Ip.parse(address).family();
        List<NodeInterface> interfaces = List.of(
                new NodeInterface(
                        "eth0",
                        "02:00:00:00:00:01",
                        List.of(words.contains("sameLan") ? "192.0.2.12/24" : "10.0.0.11/24"),
                        true,
                        List.of()),
                new NodeInterface(
                        link,
                        "02:00:00:00:00:02",
                        words.contains("unaddressed") ? List.of() : List.of("192.0.2.11/24", "2001:db8::11/64"),
                        false,
                        List.of()));
        ReturnPath path = new ReturnPath(
                link,
                family,
                words.contains("multipath") ? List.of("eth0", link) : List.of("eth0"),
                Stream.of(ReturnPath.Filter.values())
                        .filter(each -> words.contains(each.name()))
                        .findFirst()
                        .orElse(ReturnPath.Filter.None),
                words.contains("seesMarks"),
                !words.contains("noRoutes"),
                words.contains("marked"),
                words.stream().filter(word -> word.contains("/")).toList(),
                words.contains("router") ? "192.0.2.254" : null,
                64255);
        List<Map<String, String>> peers = Stream.of(
                        Map.of("name", "tor", "address", words.contains("peerOnEth0") ? "10.0.0.1" : "192.0.2.50"),
                        Map.of("name", "other", "address", "10.0.0.2"))
                .limit(words.contains("twoPeers") ? 2 : 1)
                .toList();
        SpeakerSpec orders = JSON.convertValue(
                Map.of("peers", peers, "advertisements", List.of(Map.of("name", "all", "peers", List.of("tor")))),
                SpeakerSpec.class);
        List<Link> links = NodeInterface.links(interfaces);
        BgpSession session =
                new BgpSession(name, "tor", BgpSession.State.Established, List.of(family), null, null, null);
        return TestFacts.node(name)
                .links(links.toArray(Link[]::new))
                .waysBack(WaysBack.of(words.contains("unheard") ? List.of() : List.of(path), links, orders))
                .bgp(new NodeBgp(orders, List.of(session), "", Set.of(), Set.of(), false))
                .build();
    }

    /** Unless it is routed, node a holds the address and b stands by. */
    private AddressHealth judged(String... nodes) {
        Placement held = new Placement("a", List.of("b"), null, 1, Map.of("a", List.of(link), "b", List.of(link)));
        ClaimSpec claim = new ClaimSpec(
                        address,
                        "lan",
                        List.of(new ClaimMember("default", "web", "uid", "1", null, null, List.of(), null)),
                        true,
                        false,
                        routes == null ? held : Placement.NOWHERE)
                .withRoutes(routes);
        ClaimStatus status = new ClaimStatus("a", link, 1, ClaimStatus.State.Announced, null, null, List.of());
        return AddressHealth.of(AddressFacts.observed(
                new Claim(Ip.parse(address), 1, claim, routes == null ? status : null),
                TestFacts.topology(Stream.of(nodes).map(this::node).toList()).nodes()));
    }

    private void advertiseByBgp() {
        routes = new ClaimRoutes(List.of(new ClaimRoutes.Route("all", 32, false)), null, false);
    }

    private String command(String node) {
        return String.valueOf(judged(node).wayBack().troubles().getFirst().command());
    }

    @ParameterizedTest(name = "{0}: {1}, {2}")
    @CsvSource(delimiter = '|', textBlock = """
            a unheard                      | Announced             |
            a Strict multipath             | Announced             |
            a                              | Announced             | RepliesLeaveElsewhere
            a Loose                        | Announced             | RepliesLeaveElsewhere
            a Strict                       | AnnouncedToSubnetOnly | AnnouncedToSubnetOnly
            a Loose marked                 | Announced             |
            a Strict marked                | AnnouncedToSubnetOnly | AnnouncedToSubnetOnly
            a Strict marked seesMarks      | Announced             |
            a Loose sameLan noRoutes       | Announced             |
            a Strict sameLan noRoutes      | NoWayBack             | NoWayBack
            a unaddressed noRoutes         | Announced             | RepliesLeaveElsewhere
            a Loose unaddressed            | AnnouncedToSubnetOnly | AnnouncedToSubnetOnly
            a Loose unaddressed noRoutes   | NoWayBack             | NoWayBack
            a Strict 192.0.2.11/32         | AnnouncedToSubnetOnly | AnnouncedToSubnetOnly
            a Strict 192.0.2.0/24          | Announced             | RepliesLeaveElsewhere
            a Strict 10.244.0.0/16         | Announced             |
            a Strict not/aCidr             | AnnouncedToSubnetOnly | AnnouncedToSubnetOnly
            """)
    void onlyWhatShutsOutEveryClientIsAFault(String node, String reason, @Nullable String trouble) {
        AddressHealth health = judged(node);
        Finding announced = health.announced().orElseThrow();
        assertThat(announced.reason()).isEqualTo(reason);
        assertThat(announced.countsAsFault()).isEqualTo(reason.equals("NoWayBack"));
        assertThat(announced.warning()).isEqualTo(!reason.equals("Announced"));
        assertThat(announced.message().contains("On node a, ")).isEqualTo(trouble != null);
        assertThat(health.wayBack().mayLoseReplies()).isEqualTo(trouble != null);
        assertThat(health.wayBack().troubles().stream()
                        .map(each -> each.finding().reason()))
                .isEqualTo(Stream.ofNullable(trouble).toList());
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(delimiter = '|', textBlock = """
            b Strict peerOnEth0 |
            b Loose twoPeers    |
            b Loose             | RepliesLeaveElsewhere
            b Strict twoPeers   | AnnouncedToSubnetOnly
            b Strict noRoutes   | AnnouncedToSubnetOnly
            """)
    void aRoutedAddressIsJudgedOnTheLinkToItsPeer(String node, @Nullable String trouble) {
        advertiseByBgp();
        AddressHealth health = judged("a unheard", node);
        assertThat(health.announced().orElseThrow().holds()).isTrue();
        assertThat(health.announced().orElseThrow().message().contains("On node b, "))
                .isEqualTo(trouble != null);
        assertThat(health.wayBack().troubles().stream()
                        .map(each -> each.finding().reason()))
                .isEqualTo(Stream.ofNullable(trouble).toList());
    }

    @Test
    void theConditionNamesTheWorstNodeAndTheCommandsNameAll() {
        advertiseByBgp();
        AddressHealth health = judged("a Loose", "b Strict", "c Strict");
        assertThat(health.announced().orElseThrow().message())
                .contains(
                        "On node b, rp_filter",
                        "`" + health.wayBack().troubles().getLast().command() + "`");
        assertThat(health.wayBack().troubles().stream()
                        .map(each -> each.finding().message()))
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("On node a, IPv4 replies"),
                        second -> assertThat(second).startsWith("On nodes b, c, rp_filter"));
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.11, AnnouncedToSubnetOnly", "10.0.0.11, Announced"})
    void aNodesOwnAddressIsJudgedOnTheLinkThatHasIt(String shown, String reason) {
        Finding announced = AddressHealth.announcedByOwners(List.of(node("a Strict")), Set.of(Ip.parse(shown)), 0)
                .orElseThrow();
        assertThat(announced.reason()).isEqualTo(reason);
        assertThat(announced.message().contains("ip rule add")).isEqualTo(announced.warning());
    }

    @Test
    void aStandbysTroubleIsOnlyANote() {
        AddressHealth health = judged("a Loose marked", "b Strict");
        assertThat(health.announced().orElseThrow().message()).doesNotContain("rp_filter");
        assertThat(health.wayBack().mayLoseReplies()).isFalse();
        assertThat(health.wayBack().troubles()).singleElement().satisfies(trouble -> {
            assertThat(trouble.finding().reason()).isEqualTo("StandbyWithoutWayBack");
            assertThat(trouble.finding().warning()).isFalse();
        });
    }

    @Test
    void theCommandHasOnlyTheStepsThatAreMissing() {
        assertThat(command("a Strict marked")).isEqualTo("echo 2 > '/proc/sys/net/ipv4/conf/eth1/rp_filter'");
        assertThat(command("a Loose router"))
                .startsWith("ip route replace default via 192.0.2.254 dev 'eth1' metric 64255 table 64255 && nft ")
                .endsWith(" && ip rule add fwmark 255/255 lookup 64255");
        assertThat(command("a Loose seesMarks")).endsWith(" && ip rule add iif 'eth1' fwmark 255/255 lookup main");
        assertThat(command("a unaddressed router")).contains(" dev 'eth1' onlink ");
        assertThat(judged("a Loose unaddressed router")
                        .wayBack()
                        .troubles()
                        .getFirst()
                        .inOneText())
                .endsWith("Give eth1 an address and a subnet of its network.");
    }

    @Test
    void aRouterThatIsOnlyGuessedIsCalledSoAndTriedFirst() {
        assertThat(judged("a Strict").wayBack().troubles().getFirst().inOneText())
                .contains("is taken to be 192.0.2.1,", "`ping -c 1 192.0.2.1 && echo 2 ");
        advertiseByBgp();
        assertThat(command("a")).startsWith("ip route replace default via 192.0.2.50 ");
        address = "2001:db8:1::1";
        assertThat(command("a")).startsWith("ping -c 1 2001:db8::1 && ip -6 route replace default via 2001:db8::1 ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"eth0.7", "a'b", "$(false);x", "-x&y"})
    void theShellTakesAnInterfacesNameAsText(String name) throws Exception {
        link = name;
        String printers = "ip() { printf '<%s>' \"$@\"; }; nft() { ip \"$@\"; }; ";
        Process shell = new ProcessBuilder("sh", "-c", printers + command("a router")).start();
        assertThat(new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("<dev><" + name + "><metric>", "iifname \"" + name + "\" ct");
        assertThat(shell.waitFor()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\"b", "eth*", "a\\b", "a`b", "../all", "a\nb", "a b"})
    void aNameThatCannotBeQuotedGetsNoCommand(String name) {
        link = name;
        WayBackTrouble trouble = judged("a Strict").wayBack().troubles().getFirst();
        assertThat(trouble.command()).isNull();
        assertThat(trouble.finding().message()).endsWith("so rename it first.").doesNotContain("\n");
    }
}
