package io.fairlead.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Names;
import io.fairlead.cluster.facts.Backends;
import io.fairlead.cluster.facts.Endpoints;
import io.fairlead.cluster.facts.Fitness;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.NodeHost;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Ip;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeListingTest {
    /** Each node is described by its words. A star marks one that is shown, and pod one that has a ready pod. */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            every fit node is listed                       | Cluster | fit; fit; fit                | 0 1 2
            a dead node leaves                             | Cluster | * fit; * dead; * fit         | 0 2
            so does one that forwards nothing              | Cluster | * unfit; * fit               | 1
            a speaker that is replaced slowly costs nothing| Cluster | * replaced; * fit            | 0 1
            one that never returns does                    | Cluster | * replaced overdue; * fit    | 1
            a deleted Speaker costs nothing                | Cluster | * speakerless; * fit         | 0 1
            a node with no speaker does not join           | Cluster | speakerless; fit             | 1
            a restart on a node costs nothing              | Cluster | * wavering; * doubtful; * fit| 0 1 2
            but it does not join meanwhile                 | Cluster | wavering; doubtful; * fit    | 2
            unless no other serves                         | Cluster | wavering; dead               | 0
            the last nodes stay, dead or not               | Cluster | * dead; * unfit              | 0 1
            the first one back is not left alone           | Cluster | * wavering; * dead; * dead   | 0 1 2
            a cordoned node goes on serving                | Cluster | * cordoned; * fit            | 0 1
            an excluded node is passed over                | Cluster | excluded; fit                | 1
            unless it is the only one                      | Cluster | excluded                     | 0
            or the others have died                        | Cluster | excluded; * dead             | 0
            and it leaves when they return                 | Cluster | * excluded; fit              | 1
            a restart does not bring it in                 | Cluster | excluded; * wavering         | 1
            policy Local takes a pod                       | Local   | pod fit; fit; pod fit        | 0 2
            the list follows the pod at once               | Local   | * fit; pod wavering          | 1
            also to an excluded node                       | Local   | * fit; pod excluded          | 1
            with no pod anywhere the list stands           | Local   | * fit; fit                   | 0
            """)
    void listsTheNodes(String story, String policy, String described, String expected) {
        List<NodeFacts> speaking = new ArrayList<>();
        List<NodeHost> hosts = new ArrayList<>();
        List<String> withPods = new ArrayList<>();
        Set<Ip> shown = new HashSet<>();
        for (String words : described.split(";", -1)) {
            String name = String.valueOf(hosts.size());
            Ip address = Ip.parse("192.0.2.1" + name);
            Map<String, String> labels = words.contains("excluded") ? Map.of(Names.EXCLUDE_NODE_LABEL, "") : Map.of();
            hosts.add(new NodeHost(
                    name, labels, List.of(), List.of(address), Map.of(), true, false, words.contains("overdue")));
            if (!words.contains("speakerless")) {
                speaking.add(facts(name, words));
            }
            if (words.contains("*")) {
                shown.add(address);
            }
            if (words.contains("pod")) {
                withPods.add(name);
            }
        }
        Topology topology = TestFacts.topology(speaking, List.of(new Endpoints(Family.IPv4, withPods, List.of())));
        boolean local = policy.equals("Local");

        NodeListing.Listed listed = new NodeListing(
                        topology,
                        topology.backends().getOrDefault("web", Backends.NONE),
                        local,
                        shown,
                        true,
                        Family.IPv4)
                .among(hosts, false);

        assertThat(listed.nodes()).extracting(NodeHost::name).containsExactly(expected.split(" ", -1));
        assertThat(listed.lack() != null).isEqualTo(local && withPods.isEmpty());
    }

    private static NodeFacts facts(String name, String words) {
        boolean dead = words.contains("dead");
        boolean replaced = words.contains("replaced");
        return TestFacts.node(name)
                .cordoned(words.contains("cordoned"))
                .health(
                        dead || replaced
                                ? NodeFacts.Health.SILENT
                                : words.contains("doubtful") ? NodeFacts.Health.DOUBTFUL : NodeFacts.Health.RESPONSIVE)
                .fitness(new Fitness(
                        words.contains("unfit") ? Fitness.Flaw.PROXY_SILENT : null,
                        replaced || words.contains("wavering"),
                        dead ? Long.valueOf(0) : null,
                        Set.of()))
                .build();
    }
}
