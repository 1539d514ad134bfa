package io.fairlead.cluster.placement;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.v1beta1.AdvertisementSpec;
import io.fairlead.api.v1beta1.ClaimMember;
import io.fairlead.api.v1beta1.ClaimSpec;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Move;
import io.fairlead.api.v1beta1.MoveHistory;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.ServiceFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.health.AddressFacts;
import io.fairlead.cluster.health.AddressHealth;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import io.fairlead.model.addresses.Link;
import io.fairlead.model.addresses.Mac;
import io.fairlead.model.addresses.Subnet;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlacerTest {
    private static final Ip ADDRESS = Ip.parse("192.0.2.100");

    private final Map<String, NodeFacts> nodes = new HashMap<>();
    private final List<AdvertisementSpec> advertisements = new ArrayList<>();
    private final Map<String, Integer> load = new HashMap<>();
    private Endpoints endpoints;
    private Placement placement = Placement.NOWHERE;
    private ClaimStatus status;
    private String pin;
    private MoveHistory history = MoveHistory.NONE;

    /** Each node is its name and any traits, such as "a cordoned". */
    private void nodes(String described) {
        nodes.clear();
        for (String node : described.split("; *", -1)) {
            List<String> words = List.of(node.split(" ", -1));
            String name = words.getFirst();
            Link link = new Link(
                    "eth0",
                    new Mac(2),
                    List.of(Subnet.parse(words.contains("far") ? "10.0.0.1/8" : "192.0.2.1/24")),
                    true,
                    List.of());
            NodeFacts.Health health = Stream.of(NodeFacts.Health.values())
                    .filter(each -> words.contains(each.name()))
                    .findFirst()
                    .orElse(NodeFacts.Health.RESPONSIVE);
            nodes.put(
                    name,
                    TestFacts.node(name)
                            .labels(Map.of(
                                    "name", name, words.contains("excluded") ? Names.EXCLUDE_NODE_LABEL : "x", ""))
                            .cordoned(words.contains("cordoned"))
                            .links(link)
                            .health(health)
                            .fitness(new Fitness(
                                    words.contains("unfit") ? Fitness.Flaw.PROXY_SILENT : null,
                                    words.contains("wavering"),
                                    words.contains("deafSince5")
                                            ? Long.valueOf(5)
                                            : words.contains("deafSince20") ? Long.valueOf(20) : null,
                                    Set.of()))
                            .build());
        }
    }

    private Topology topology() {
        return new Topology(
                new TreeMap<>(nodes),
                advertisements,
                Map.of(
                        "default/web",
                        new Backends(
                                Backends.Way.DIRECT,
                                Stream.ofNullable(endpoints).toList(),
                                10,
                                Set.of(Family.values()))),
                Map.of());
    }

    private PlacementInput input() {
        ClaimMember member =
                new ClaimMember("default", "web", "uid", "1", null, null, List.of(), endpoints == null ? null : "web");
        return new PlacementInput(
                ADDRESS,
                new ClaimSpec(ADDRESS.toString(), "p", List.of(member), true, true, placement)
                        .withPast(false, false, history),
                status,
                Map.of(),
                List.of(Map.of("tier", "gold")),
                pin);
    }

    private Decision decide() {
        return new Placer(topology(), input()).place(node -> load.getOrDefault(node, 0));
    }

    private String place() {
        placement = decide().placement();
        return String.join(" ", placement.candidates());
    }

    private void report(String node, int term) {
        status = new ClaimStatus(node, "eth0", term, ClaimStatus.State.Announced, null, null, List.of());
    }

    private String reason() {
        return AddressHealth.of(AddressFacts.placed(topology(), decide()))
                .announced()
                .map(Finding::reason)
                .orElse("no news");
    }

    @ParameterizedTest
    @CsvSource({
        "a; b; c; d; e, a b c d, Announced",
        "a cordoned; b; c, b c a, Announced",
        "a cordoned; b cordoned, a b, Announced",
        "a cordoned; b DOUBTFUL, a b, Announced",
        "a cordoned; b excluded, b a, AnnouncedFromExcludedNode",
        "a excluded, a, Announced",
        "a excluded; b excluded, a b, Announced",
        "a excluded; b far, a, AnnouncedFromExcludedNode",
        "a excluded; b, b a, Announced",
        "a far; b, b, Announced",
        "b; c, b c, Announced",
        "a CUT_FROM_API; b, a b, Announced",
        "a DOUBTFUL; b, a b, no news",
        "a SILENT; b, b, Announced",
        "a unfit; b, b a, Announced",
        "a unfit; b cordoned, b a, Announced",
        "a; b unfit; c, a c b, Announced",
        "a unfit; b unfit, a b, NodeUnfit",
        "a unfit cordoned; b unfit, a b, NodeUnfit",
        "a unfit; b wavering, a b, NodeUnfit",
        "a unfit; b wavering; c excluded, c b a, AnnouncedFromExcludedNode",
        "a unfit; b far, a, NodeUnfit",
        "a wavering; b, a b, Announced",
        "a deafSince20; b, a b, Announced",
        "a deafSince5; b, b a, Announced",
        "a deafSince5; b deafSince20, a b, NodeUnfit",
        "a SILENT; b unfit, b, NodeUnfit",
        "a SILENT; b SILENT, a, SpeakerSilent"
    })
    void anAddressOnNodeAMovesOnlyForCause(String later, String expected, String reason) {
        nodes("a; b");
        place();
        report("a", placement.term());
        load.put("a", 100);
        nodes(later);
        assertThat(place()).isEqualTo(expected);
        assertThat(placement.term()).isEqualTo(expected.startsWith("a") ? 1 : 2);
        report(placement.holder(), placement.term());
        assertThat(reason()).isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"a SILENT; b; c, b", "a SILENT; b unfit; c, c", "a SILENT; b DOUBTFUL; c, c", "a cordoned; b; c, c"})
    void aSilentSpeakersAddressGoesToTheStandbyThatWouldTakeItAnyway(String later, String successor) {
        nodes("a; b; c");
        assertThat(place()).isEqualTo("a b c");
        report("a", placement.term());
        load.put("b", 100);
        nodes(later);
        assertThat(place()).startsWith(successor);
    }

    /** Places the address afresh, has its holder report, and tells the moves as "from to cause". */
    private String moves() {
        List<Move> moves =
                decide().moves().stream().map(step -> step.at(Instant.EPOCH)).toList();
        place();
        moves.forEach(move -> history = history.then(move));
        if (placement.holder() != null) {
            report(placement.holder(), placement.term());
        }
        return moves.stream()
                .map(move -> move.from() + " " + move.to() + " " + move.cause())
                .collect(joining("; "));
    }

    private void advertise(String spec) {
        advertisements.add(new KubernetesSerialization().unmarshal("---\n{" + spec + "}", AdvertisementSpec.class));
    }

    @ParameterizedTest
    @CsvSource({
        "a; b, a, ''",
        "a cordoned; b, a, a b Cordoned",
        "a excluded; b, a, a b Excluded",
        "a far; b, a, a b OutsideSubnet",
        "b, a, a b NodeRemoved",
        "a SILENT cordoned; b, a, a b SpeakerSilent",
        "a unfit cordoned; b, a, a b NodeUnfit",
        "a unfit cordoned; b unfit, a, ''",
        "a; b, b, a b Takeover",
        "a; b cordoned; c, b, a b Takeover",
        "a SILENT; b cordoned; c, b, a b Takeover; b c Cordoned"
    })
    void eachMoveHasItsCause(String later, String reporter, String expected) {
        nodes("a; b");
        place();
        report(reporter, reporter.equals("a") ? 1 : 2);
        nodes(later);

        assertThat(moves()).isEqualTo(expected);
    }

    @Test
    void anAddressThatLosesItsLastPodMovesToNoNodeAndBack() {
        nodes("a; b");
        assertThat(moves()).as("the first placement").isEmpty();

        endpoints = new Endpoints(Family.IPv4, Set.of(), Set.of());
        assertThat(moves()).isEqualTo("a null NoLocalEndpoints");
        endpoints = new Endpoints(Family.IPv4, Set.of("b"), Set.of());
        assertThat(moves()).isEqualTo("null b Resumed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a; b              | b   | a b Requested | Announced            | announced from node b
            a; b excluded     | b   | a b Requested | Announced            | announced from node b
            a; b; c           | c   | a c Requested | Announced            | announced from node c
            a cordoned; b     | a   | a b Cordoned  | AnnouncedAwayFromPin | That node is cordoned.
            a; b unfit        | b   | ''            | AnnouncedAwayFromPin | Start kube-proxy there.
            a; b wavering     | b   | ''            | AnnouncedAwayFromPin | is restarting
            a; b deafSince20  | b   | ''            | AnnouncedAwayFromPin | out of touch
            a; b DOUBTFUL     | b   | ''            | AnnouncedAwayFromPin | only just come back
            a; b far          | b   | ''            | AnnouncedAwayFromPin | outside the address's subnet
            a; node2          | nod2 | ''           | AnnouncedAwayFromPin | Did you mean node2?
            """)
    void aPinIsHonouredOrElseExplained(String later, String node, String expected, String reason, String words) {
        nodes("a; b");
        moves();
        nodes(later);
        pin = node;

        assertThat(moves()).isEqualTo(expected);
        assertThat(reason()).isEqualTo(reason);
        assertThat(AddressHealth.of(AddressFacts.placed(topology(), decide()))
                        .announced()
                        .orElseThrow()
                        .message())
                .contains(words);
    }

    @Test
    void onlyTheNamespaceThatHadASharedAddressFirstCanPinIt() {
        BiFunction<String, String, ServiceFacts> pinned =
                (key, node) -> new ServiceFacts(key, key, "1", true, Map.of(), List.of(), node);

        assertThat(ServiceFacts.commonPin(List.of(pinned.apply("x/a", null), pinned.apply("y/b", "n1"))))
                .isNull();
        assertThat(ServiceFacts.commonPin(
                        List.of(pinned.apply("x/a", null), pinned.apply("x/b", "n1"), pinned.apply("x/c", "n2"))))
                .isEqualTo("n1");
    }

    @Test
    void aPinThatIsAboutToBeHonouredRaisesNoAlarm() {
        nodes("a; b");
        moves();
        pin = "b";

        assertThat(reason()).isEqualTo("Announced");
    }

    @Test
    void weightsAddUpAndDoNotUndoWhatAUserAskedFor() {
        nodes("a; b; c");
        moves();
        advertise(
                "preferredNodeSelectors: [{weight: 60, preference: {matchLabels: {name: b}}}, {weight: 50, preference: {matchLabels: {name: c}}}]");
        assertThat(moves()).isEqualTo("a b Preferred");
        advertise("nodeSelectors: [{matchLabels: {name: c}}], preferredNodeSelectors: [{weight: 20, preference: {}}]");
        assertThat(moves()).isEqualTo("b c Preferred");
        assertThat(placement.standbys()).containsExactly("b", "a");

        pin = "a";
        assertThat(moves()).isEqualTo("c a Requested");
        pin = null;
        assertThat(moves()).isEmpty();

        nodes("a unfit; b; c");
        assertThat(moves()).isEqualTo("a c NodeUnfit");
        nodes("a; b; c");
        assertThat(moves()).isEmpty();
    }

    @Test
    void cordoningCanBeToldToMoveNothing() {
        advertise("moveOnCordon: false");
        nodes("a; b");
        moves();
        nodes("a cordoned; b");
        assertThat(moves()).isEmpty();

        placement = Placement.NOWHERE;
        status = null;
        assertThat(place()).as("a new address").startsWith("b");
    }

    @Test
    void aRollingDrainInAnyOrderMovesAnAddressAtMostTwice() {
        Random random = new Random(1);
        List<String> names = new ArrayList<>(List.of("a", "b", "c", "d", "e", "f"));
        nodes(String.join("; ", names));
        moves();
        for (int round = 0; round < 200; round++) {
            Collections.shuffle(names, random);
            List<String> made = new ArrayList<>();
            for (String drained : names) {
                names.forEach(name -> load.put(name, random.nextInt(5)));
                nodes(String.join("; ", names).replace(drained, drained + " cordoned"));
                made.add(moves());
            }
            assertThat(made)
                    .filteredOn(move -> !move.isEmpty())
                    .as("draining " + names)
                    .hasSizeBetween(1, 2);
        }
    }

    @ParameterizedTest
    @CsvSource({"a unfit; b cordoned", "a deafSince20; b", "a wavering; b"})
    void aNewAddressGoesToAFitNodeHoweverBusy(String described) {
        nodes(described);
        load.put("b", 100);

        assertThat(place()).startsWith("b");
    }

    @Test
    void theShortCutsForLargeClustersChooseAsComparingEveryNodeWould() {
        Random random = new Random(2);
        List<String> names = List.of("a", "b", "c", "d", "e", "f", "g");
        List<String> traits = List.of("", "", "", "", " far", " unfit", " cordoned", " excluded", " SILENT");
        for (int round = 0; round < 2_000; round++) {
            nodes(names.stream()
                    .map(name -> name + traits.get(random.nextInt(traits.size())))
                    .collect(joining("; ")));
            pin = random.nextInt(3) == 0 ? names.get(random.nextInt(names.size())) : null;
            names.forEach(name -> load.put(name, random.nextInt(3)));
            boolean isNew = random.nextBoolean();
            if (isNew) {
                placement = Placement.NOWHERE;
                status = null;
            }
            place();
            report(placement.holder(), placement.term());

            Candidates candidates = new Candidates(topology(), input());
            Function<NodeFacts, Rank> rank =
                    node -> candidates.named(node.name()).rank(Criterion.Role.STANDBY);
            NodeFacts holder = nodes.get(placement.holder());
            List<NodeFacts> others = nodes.values().stream()
                    .filter(node -> !node.equals(holder) && node.hasLease())
                    .sorted(Comparator.comparing(rank)
                            .thenComparing(node -> node.name().compareTo(holder.name()) < 0)
                            .thenComparing(NodeFacts::name))
                    .toList();
            assertThat(others)
                    .filteredOn(node -> node.fitness().suitsANewAddress())
                    .noneMatch(node -> rank.apply(node)
                            .beats(candidates.named(holder.name()).rank(Criterion.Role.HOLDER)));
            assertThat(others)
                    .noneMatch(node -> isNew
                            && rank.apply(node).compareTo(rank.apply(holder)) == 0
                            && load.get(node.name()) < load.get(holder.name()));
            assertThat(placement.standbys())
                    .isEqualTo(others.stream()
                            .filter(node -> candidates.named(node.name()).inSubnet()
                                    || !candidates.named(holder.name()).inSubnet())
                            .map(NodeFacts::name)
                            .limit(3)
                            .toList());
        }
    }

    @Test
    void aHolderThatIsAboutToBeRelievedRaisesNoAlarm() {
        nodes("a; b");
        place();
        report("a", placement.term());
        nodes("a unfit; b");

        assertThat(reason()).isEqualTo("no news");
    }

    @Test
    void newAddressesAreSpreadEvenly() {
        nodes("a; b; c");
        for (int i = 0; i < 9; i++) {
            placement = Placement.NOWHERE;
            place();
            load.merge(placement.holder(), 1, Integer::sum);
        }
        assertThat(load).isEqualTo(Map.of("a", 3, "b", 3, "c", 3));
    }

    @Test
    void aTakeoverIsAcceptedAsItStands() {
        nodes("a; b cordoned");
        place();
        report("b", 2);
        assertThat(place()).isEqualTo("b a");
        assertThat(placement.term()).isEqualTo(2);
    }

    @Test
    void anAddressThatWasNeverPickedUpLeavesADoubtfulNode() {
        nodes("a; b");
        place();
        nodes("a DOUBTFUL; b");
        assertThat(place()).startsWith("b");
    }

    @Test
    void underPolicyLocalTheAddressFollowsReadyThenDrainingPods() {
        nodes("a; b; c");
        endpoints = new Endpoints(Family.IPv4, Set.of(), Set.of());
        assertThat(place()).isEmpty();
        assertThat(placement.checker()).isEqualTo("a");
        assertThat(reason()).isEqualTo("NoLocalEndpoints");
        endpoints = new Endpoints(Family.IPv4, Set.of(), Set.of("b"));
        assertThat(place()).isEqualTo("b");
        endpoints = new Endpoints(Family.IPv4, Set.of("c"), Set.of("b"));
        assertThat(place()).isEqualTo("c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            nodeSelectors: [{matchLabels: {name: b}}]                                 | b
            ipAddressPools: [other], nodeSelectors: [{matchLabels: {name: b}}]        | a b
            ipAddressPoolSelectors: [{matchLabels: {k: v}}], interfaces: [eth9]       | a b
            serviceSelectors: [{matchLabels: {tier: gold}}], interfaces: [' eth0']    | a b
            serviceSelectors: [{matchExpressions: [{key: tier, operator: DoesNotExist}]}] | ''
            ipAddressPools: [p], interfaces: [eth9]                                   | ''
            """)
    void advertisementsNarrowTheNodes(String spec, String expected) {
        nodes("a; b");
        advertisements.add(new KubernetesSerialization().unmarshal("---\n{" + spec + "}", AdvertisementSpec.class));
        assertThat(place()).isEqualTo(expected);
        assertThat(reason()).isEqualTo(expected.isEmpty() ? "NoEligibleNode" : "no news");
    }

    @ParameterizedTest
    @CsvSource({
        "a; b; c; d; e; f, b c d e f",
        "a; b cordoned; c excluded; d far; e unfit; f, f",
        "a; b wavering; c DOUBTFUL; d deafSince20, ''",
        "a excluded; b excluded; c, b c",
        "a far; b far, b",
        "b; c, ''"
    })
    void onlyAWorkingNodeThatIsNoWorseIsAsGoodAsTheHolder(String later, String expected) {
        nodes("a; b");
        pin = "a";
        moves();
        nodes(later);
        assertThat(String.join(" ", new Placer(topology(), input()).asGoodAsHolder()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a; b               | nodeSelectors: [{matchLabels: {name: c}}] | a | allow no node
            a; b               | interfaces: [eth9]                        | a | No node has an interface
            a; b               | nodeSelectors: [{matchLabels: {name: b}}] | a | has a ready pod
            a SILENT; b        | ''                                        | a | are silent
            a; b SILENT        | ''                                        | b | are silent
            """)
    void anAddressWithNoHolderIsToldWhatTheClosestNodeLacks(String described, String spec, String pod, String words) {
        nodes(described);
        advertise(spec);
        endpoints = new Endpoints(Family.IPv4, Set.of(pod), Set.of());
        assertThat(decide().deadEnd().message()).contains(words);
    }

    @ParameterizedTest
    @CsvSource({"a; b, , a", "a; b, b, b", "a; b cordoned, b, a", "a; b DOUBTFUL, b, a", "a SILENT; b SILENT, b, "})
    void aLeaseWithNoAddressStaysWithAKeeperThatWorks(String described, String keeper, String expected) {
        nodes(described);
        assertThat(Candidates.keeperOfLease(topology(), null, "p", Map.of(), List.of(Map.of()), keeper)
                        .map(Candidate::name))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
