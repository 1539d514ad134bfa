package io.fairlead.cluster.facts;

import io.fairlead.model.addresses.Family;
import io.fairlead.model.addresses.Link;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Builds facts for the tests of every module, leaving out what a test does not care about. */
public final class TestFacts {

    public static final Topology NO_NODES = topology(List.of());

    private TestFacts() {}

    /** A fit, responsive node with no links, labels or BGP, until it is given some. */
    public static Node node(String name) {
        return new Node(name);
    }

    /** Nodes with no advertisements, where every Service has a pod, though on no known node. */
    public static Topology topology(Collection<NodeFacts> nodes) {
        return topology(nodes, List.of());
    }

    /** The same, where every Service has these endpoints. */
    public static Topology topology(Collection<NodeFacts> nodes, List<Endpoints> endpoints) {
        TreeMap<String, NodeFacts> byName = new TreeMap<>();
        nodes.forEach(node -> byName.put(node.name(), node));
        Backends same = new Backends(Backends.Way.DIRECT, endpoints, Long.MIN_VALUE, Set.of(Family.values()));
        Map<String, Backends> ofEveryService = new HashMap<>() {
            @Override
            public Backends getOrDefault(Object service, Backends none) {
                return same;
            }
        };
        return new Topology(byName, List.of(), ofEveryService, Map.of());
    }

    public static final class Node {
        private final String name;
        private Map<String, String> labels = Map.of();
        private boolean cordoned;
        private List<Link> links = List.of();
        private WaysBack waysBack = WaysBack.DIRECT;
        private NodeFacts.Health health = NodeFacts.Health.RESPONSIVE;
        private Fitness fitness = Fitness.FIT;
        private NodeBgp bgp = NodeBgp.NONE;

        private Node(String name) {
            this.name = name;
        }

        public Node labels(Map<String, String> given) {
            labels = given;
            return this;
        }

        public Node cordoned(boolean given) {
            cordoned = given;
            return this;
        }

        public Node links(Link... given) {
            links = List.of(given);
            return this;
        }

        public Node waysBack(WaysBack given) {
            waysBack = given;
            return this;
        }

        public Node health(NodeFacts.Health given) {
            health = given;
            return this;
        }

        public Node fitness(Fitness given) {
            fitness = given;
            return this;
        }

        public Node bgp(NodeBgp given) {
            bgp = given;
            return this;
        }

        public NodeFacts build() {
            return new NodeFacts(name, labels, cordoned, links, waysBack, health, fitness, bgp, Set.of());
        }
    }
}
