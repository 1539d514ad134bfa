package io.fairlead.provider.nodeports;

import static org.assertj.core.api.Assertions.assertThat;

import io.fairlead.api.v1beta1.NodePortPolicy;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodePortPlanTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # allocate, users, turnedOff, nodePort, chooser, policy, range, needed, expected
            true,  false, false, 31000, KUBERNETES, Keep,    ,            false, NodePortsOpen
            false, true,  false, 31000, KUBERNETES, Keep,    ,            false, null false
            false, true,  false, 31000, USER,       Release, 30000-30001, false, NodePortsOpen
            false, true,  false,      , KUBERNETES, Keep,    ,            false, NodePortsReleased
            true,  false, false, 31000, KUBERNETES, Release, ,            false, null false
            true,  false, false, 31000, USER,       Release, ,            false, 31000 false
            true,  true,  false, 31000, KUBERNETES, Release, ,            false, NodePortsKeptByUser
            true,  false, true,  31000, KUBERNETES, Release, ,            false, NodePortsKeptByUser
            false, false, true,       , KUBERNETES, Keep,    ,            false, null true
            false, true,  true,       , KUBERNETES, Keep,    ,            false, NodePortsReleased
            true,  false, false, 31000, KUBERNETES, Keep,    30000-30001, false, 30001 true
            true,  false, false, 31000, USER,       Keep,    30000-30001, false, NodePortsOpen
            true,  false, false, 31000, KUBERNETES, Keep,    30000,       false, NodePortRangeExhausted
            true,  false, false, 31000, KUBERNETES, Release, ,            true,  NodePortsOpen
            false, true,  false,      , KUBERNETES, Keep,    ,            true,  NodePortsRequired
            """)
    void theUserWinsThenThePool(
            boolean allocate,
            boolean users,
            boolean turnedOff,
            Integer nodePort,
            PortFacts.Chooser chooser,
            NodePortPolicy.Policy policy,
            String range,
            boolean needed,
            String expected) {
        PortFacts facts = new PortFacts(
                List.of(new PortFacts.Port(80, "TCP", "8080", nodePort, chooser)),
                allocate,
                users,
                turnedOff,
                null,
                false);
        String outcome =
                switch (NodePortPlan.of(facts, new NodePortPolicy(policy, range), needed, () -> Set.of(30000))) {
                    case NodePortPlan.Change change -> change.ports().getFirst().nodePort() + " " + change.allocate();
                    case NodePortPlan.Settled settled -> settled.reason().name();
                };
        assertThat(outcome).isEqualTo(expected);
    }
}
