package io.fairlead.operator.allocation;

import io.fairlead.operator.placement.Topology;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a decision reads besides the ledger.
 *
 * @param poolsSettled false just after a pool has changed, when more of the same manifest may be on its way
 * @param speakersStarting whether some node's speaker is probably on its way, as on a first install
 * @param stuckSpeakers the nodes whose reports are no longer worth waiting for
 * @param namespaceLabels null until the Service's namespace has been seen
 */
public record Surroundings(
        Pools pools,
        boolean poolsSettled,
        boolean speakersStarting,
        Set<String> stuckSpeakers,
        @Nullable Map<String, String> namespaceLabels,
        Topology topology) {}
