package io.fairlead.cluster.health;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Claim;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.Placer;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each row is judged as the operator judges it, after the placer, and as a command does, from the claim and the nodes. */
class AddressHealthTest {
    private static final String SUBNET = "192.0.2.11/24";

    /** Each node is its name and any traits, such as "a SILENT; b far". */
    private static NodeFacts node(String described) {
        List<String> words = List.of(described.split(" ", -1));
        String name = words.getFirst();
        BgpSession session = words.contains("down")
                ? BgpSession.down(name, "tor", Reason.Refused, "Refused.")
                : words.contains("connecting")
                        ? BgpSession.connecting(name, "tor")
                        : new BgpSession(
                                name, "tor", BgpSession.State.Established, List.of(Family.IPv4), null, null, null);
        SpeakerSpec orders = new ObjectMapper()
                .convertValue(
                        Map.of("advertisements", List.of(Map.of("name", "all", "peers", List.of("tor")))),
                        SpeakerSpec.class);
        Fitness fitness =
                new Fitness(words.contains("noProxy") ? Fitness.Flaw.PROXY_SILENT : null, false, null, Set.of(), null);
        return TestFacts.node(name)
                .links(new Link(
                        "eth0",
                        new Mac(2),
                        List.of(Subnet.parse(words.contains("far") ? "10.0.0.1/8" : SUBNET)),
                        true,
                        List.of()))
                .health(Stream.of(NodeFacts.Health.values())
                        .filter(each -> words.contains(each.name()))
                        .findFirst()
                        .orElse(NodeFacts.Health.RESPONSIVE))
                .fitness(words.contains("rulesKept") ? fitness.withRulesKept() : fitness)
                .bgp(new NodeBgp(orders, List.of(session), "", Set.of(), Set.of(), words.contains("holdingBack")))
                .build();
    }

    /** Unless it is routed, node a holds the address and has reported. */
    private static List<AddressHealth> judged(String nodes, boolean routed) {
        Topology topology = TestFacts.topology(
                Stream.of(nodes.split("; ", -1)).map(AddressHealthTest::node).toList());
        Ip address = Ip.parse("192.0.2.100");
        ClaimSpec claim = new ClaimSpec(
                        address.toString(),
                        "lan",
                        List.of(new ClaimMember("default", "web", "uid", "1", null, null, List.of(), null)),
                        true,
                        false,
                        routed ? Placement.NOWHERE : new Placement("a", List.of(), null, 1, Map.of()))
                .withRoutes(
                        routed ? new ClaimRoutes(List.of(new ClaimRoutes.Route("all", 32, false)), null, false) : null);
        ClaimStatus status =
                routed ? null : new ClaimStatus("a", "eth0", 1, ClaimStatus.State.Announced, null, null, List.of());
        Claim stored = new Claim(address, 1, claim, status);
        Decision decision = new Placer(topology, PlacementInput.of(stored, Map.of(), List.of())).place(_ -> 0);
        return List.of(
                AddressHealth.of(AddressFacts.placed(topology, decision)),
                AddressHealth.of(AddressFacts.observed(stored, topology.nodes())));
    }

    private static String reason(AddressHealth health) {
        return health.announced().map(Finding::reason).orElse("no news");
    }

    private static List<String> remarks(AddressHealth health) {
        return Stream.of(health.outsideSubnets(), health.holderInDoubt(), health.pathsDown())
                .flatMap(Optional::stream)
                .map(Finding::reason)
                .toList();
    }

    @ParameterizedTest(name = "{0}: {2}, {3}")
    @CsvSource(delimiter = '|', textBlock = """
            a                            | false | Announced     |
            a far                        | false | Announced     | PoolOutsideSubnets
            a far; b SILENT              | false | Announced     | PoolOutsideSubnets
            a CUT_FROM_API; b            | false | Announced     | SpeakerSilent
            a DOUBTFUL                   | false | no news       |
            a SILENT                     | false | SpeakerSilent |
            a noProxy rulesKept          | false | Announced     | NodeUnfit
            a noProxy                    | false | NodeUnfit     | NodeUnfit
            a holdingBack                | false | Announced     |
            a far; b far                 | true  | Announced     |
            a CUT_FROM_API               | true  | Announced     |
            a; b down                    | true  | Announced     | PathsDown
            a; b holdingBack             | true  | Announced     | PathsDown
            a holdingBack; b holdingBack | true  | no news       | PathsDown
            a holdingBack; b down        | true  | no news       | PathsDown
            a holdingBack noProxy        | true  | NodeUnfit     | PathsDown
            a connecting; b down         | true  | no news       | PathsDown
            a down; b SILENT             | true  | NoBgpSession  | PathsDown
            a noProxy; b noProxy         | true  | NodeUnfit     |
            """)
    void theOperatorAndTheCommandsGetOneAnswer(String nodes, boolean routed, String reason, String remark) {
        assertThat(judged(nodes, routed)).allSatisfy(health -> {
            assertThat(reason(health)).isEqualTo(reason);
            assertThat(remarks(health)).isEqualTo(Stream.ofNullable(remark).toList());
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a SILENT         | false | ', and no other node can take over'
            a SILENT; b      | false | ''
            a noProxy        | false | ', which no fit node can take'
            a down; b SILENT | true  | ''
            a SILENT         | true  | ''
            """)
    void theOperatorAddsToTheCommandsWordsOnlyWhatThePlacerHasFound(String nodes, boolean routed, String added) {
        List<String> messages = judged(nodes, routed).stream()
                .map(health -> health.announced().orElseThrow().message())
                .toList();

        assertThat(messages.getFirst()).contains(added);
        assertThat(messages.getFirst().replace(added, "")).isEqualTo(messages.getLast());
    }

    @Test
    void aHolderThatDoesNotForwardIsAFaultUnlessThePlacerIsAboutToRelieveIt() {
        assertThat(judged("a noProxy; b", false))
                .map(AddressHealthTest::reason)
                .containsExactly("no news", "NodeUnfit");
    }

    @Test
    void aPathWhoseRouteIsHeldBackIsNotCalledAdvertised() {
        assertThat(judged("a; b holdingBack; c down", true).getLast().paths())
                .extracting(BgpPath::state)
                .containsExactly(BgpPath.State.Advertised, BgpPath.State.Connecting, BgpPath.State.Down);
    }

    @ParameterizedTest
    @CsvSource({
        "a, a, Announced",
        "a, a DOUBTFUL, no news",
        "a DOUBTFUL, a SILENT, SpeakerSilent",
        "a, a noProxy, NodeUnfit"
    })
    void aServiceIsAnnouncedOnlyOnceAllItsAddressesAre(String first, String second, String reason) {
        List<AddressHealth> both =
                List.of(judged(first, false).getFirst(), judged(second, false).getFirst());

        assertThat(AddressHealth.announced(both).map(Finding::reason).orElse("no news"))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "a, http, ''",
        "a far, http, PoolOutsideSubnets",
        "a far; b SILENT, http, ''",
        "a CUT_FROM_API, http, ''",
        "a SILENT, http, SpeakerSilent",
        "a, other, NoEndpoints"
    })
    void theMetricShowsTheFirstFault(String nodes, String servedPort, String fault) {
        List<AddressHealth> health = judged(nodes, false);
        Finding announced = health.getFirst().announced().orElseThrow();

        assertThat(ServiceHealth.of(List.of(announced), true, List.of("http"))
                        .fault(List.of(health.getLast()), Set.of(servedPort))
                        .orElse(""))
                .isEqualTo(fault);
        assertThat(health.getLast()
                        .outsideSubnets()
                        .filter(Finding::countsAsFault)
                        .isPresent())
                .as("whether the commands show that fault")
                .isEqualTo(fault.equals("PoolOutsideSubnets"));
    }
}
