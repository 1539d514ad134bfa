package io.fairlead.operator.bgp;

import io.fairlead.api.v1beta1.PeerSpec;
import io.fairlead.api.v1beta1.SpeakerSpec;
import io.fairlead.cluster.facts.Topology;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Lets the speakers' simulation ask for the orders, which the operator keeps to this package. */
public final class RealOrders {
    private RealOrders() {}

    public static Map<String, SpeakerSpec> of(Map<String, PeerSpec> peers, Topology topology) {
        BgpConfig config = new BgpConfig(peers, topology.bgpAdvertisements(), Map.of(), List.of(), "fairlead-system");
        Orders orders = new Orders(config, topology.nodes().values(), Map.of(), false);
        Map<String, SpeakerSpec> byNode = new TreeMap<>();
        topology.nodes().forEach((name, node) -> byNode.put(name, orders.of(node, NodePeers.of(node, config))));
        return byNode;
    }
}
