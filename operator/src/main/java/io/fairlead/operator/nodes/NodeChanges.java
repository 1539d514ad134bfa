package io.fairlead.operator.nodes;

import io.fairlead.cluster.facts.NodeFacts;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * How one look at the nodes differs from the last.
 *
 * @param ofSetUp whether a node has come or gone, or may be eligible for other addresses than before
 * @param ofState the nodes that differ in any way
 */
public record NodeChanges(boolean ofSetUp, Set<String> ofState) {
    public static NodeChanges between(Map<String, NodeFacts> before, Map<String, NodeFacts> after) {
        boolean ofSetUp = !before.keySet().equals(after.keySet());
        Set<String> ofState = new HashSet<>();
        for (NodeFacts node : after.values()) {
            NodeFacts last = before.getOrDefault(node.name(), node);
            if (!last.equals(node)) {
                ofSetUp |= !last.isSetUpLike(node);
                ofState.add(node.name());
            }
        }
        return new NodeChanges(ofSetUp, ofState);
    }
}
