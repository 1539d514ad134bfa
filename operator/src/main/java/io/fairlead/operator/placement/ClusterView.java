package io.fairlead.operator.placement;

import io.fairlead.cluster.facts.Topology;
import io.fairlead.operator.pools.Pools;
import java.util.Map;
import java.util.Set;

/**
 * The cluster at one moment, as decisions read it beside the {@link Ledger}.
 *
 * @param poolsSettled false just after a pool has changed, when more of the same manifest may be on its way
 * @param namespaceLabels by name, for the namespaces that have been seen
 * @param speakersStarting whether some node's speaker is probably on its way, as on a first install
 * @param stuckSpeakers the nodes whose reports are no longer worth waiting for
 */
public record ClusterView(
        Pools pools,
        boolean poolsSettled,
        Map<String, Map<String, String>> namespaceLabels,
        boolean speakersStarting,
        Set<String> stuckSpeakers,
        Topology topology) {}
