package io.fairlead.operator.bgp;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.Finding;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.BgpSession;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.NodeBgp;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.TestFacts;
import io.fairlead.model.addresses.Family;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private final BgpConfig config = OrdersTest.config(OrdersTest.PEER, "{}");
    private final Map<String, SpeakerSpec> orders = new HashMap<>();
    private final Map<String, BgpSession> sessions = new HashMap<>();
    private final Set<String> dead = new HashSet<>();
    private Turns turns = new Turns();

    TurnsTest() {
        Stream.of("a", "b", "c").forEach(node -> sessions.put(node, up(node)));
        assertThat(round()).isEmpty();
    }

    private static BgpSession up(String node) {
        return new BgpSession(node, "tor", BgpSession.State.Established, List.of(Family.IPv4), null, null, null);
    }

    private void pend(String... nodes) {
        Stream.of(nodes).forEach(node -> sessions.put(node, up(node).because(Reason.ChangePending, "It waits.")));
    }

    private List<NodeFacts> nodes() {
        return Stream.of("a", "b", "c")
                .map(name -> TestFacts.node(name)
                        .health(dead.contains(name) ? NodeFacts.Health.SILENT : NodeFacts.Health.RESPONSIVE)
                        .bgp(new NodeBgp(
                                orders.getOrDefault(name, SpeakerSpec.NO_BGP),
                                List.of(sessions.get(name)),
                                "10.0.0.9",
                                Set.of(),
                                Set.of(),
                                false))
                        .build())
                .toList();
    }

    /** Returns the nodes that are told to reconnect. */
    private List<String> round() {
        List<NodeFacts> nodes = nodes();
        Orders next = new Orders(config, nodes, turns.advance(Set.of("tor"), nodes), false);
        nodes.forEach(node -> orders.put(node.name(), next.of(node, NodePeers.of(node, config))));
        return nodes().stream()
                .filter(node -> Turns.wasTold(node, "tor"))
                .map(NodeFacts::name)
                .toList();
    }

    private Finding ready() {
        return new BgpReport(config, nodes(), List.of())
                .ofPeer("tor", config.peers().get("tor"));
    }

    @Test
    void eachNodeGoesOnceTheLastIsBack() {
        pend("a", "b", "c");
        assertThat(ready().reason()).isEqualTo("ChangePending");
        List<String> order = new ArrayList<>();
        for (List<String> told = round(); !told.isEmpty(); told = round()) {
            order.addAll(told);
            sessions.put(told.getFirst(), BgpSession.connecting(told.getFirst(), "tor"));
            assertThat(round()).isEqualTo(told);
            sessions.put(told.getFirst(), up(told.getFirst()));
        }
        assertThat(order).containsExactly("a", "b", "c");
    }

    @Test
    void aTurnHoldsWhileItsOrderIsOnTheWay() {
        pend("b");
        assertThat(turns.advance(Set.of("tor"), nodes())).containsEntry("tor", "b");
        pend("a");
        assertThat(round()).containsExactly("b");
    }

    @Test
    void aWrongEditStopsAtOneNodeEvenIfTheOthersReadItLaterAndTheOperatorRestarts() {
        pend("b");
        round();
        sessions.put("b", BgpSession.down("b", "tor", Reason.TimedOut, "No answer."));
        round();
        pend("a", "c");
        turns = new Turns();
        assertThat(round()).containsExactly("b");
        assertThat(ready().holds()).isFalse();
        assertThat(ready().reason()).isEqualTo("TimedOut");
        assertThat(ready().message()).contains("On node b: No answer.", "2 nodes keep the earlier ones");
    }

    @Test
    void neitherADeadNodeNorOneThatWasDownBeforeBlocksTheTurn() {
        sessions.put("a", BgpSession.down("a", "tor", Reason.Rejected, "No neighbour."));
        pend("b", "c");
        assertThat(round()).containsExactly("b");
        dead.add("b");
        assertThat(round()).containsExactly("c");
    }
}
