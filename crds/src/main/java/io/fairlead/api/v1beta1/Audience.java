package io.fairlead.api.v1beta1;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The labels that say which speakers a claim or a DHCP lease concerns, so that in a large cluster the others need not
 * hear of it.
 */
public final class Audience {
    /** An object without this label is for every speaker, as are all that an earlier release wrote. */
    public static final String LIMITED = "fairlead.io/limited-audience";

    private static final String NODE_PREFIX = "node.fairlead.io/";

    /** Up to this many nodes, the labels would cost more than they save. */
    private static final int FEW_NODES = 10;

    private static final int LONGEST_LABEL_NAME = 63;

    private Audience() {}

    public static String labelOf(String node) {
        return NODE_PREFIX
                + (node.length() <= LONGEST_LABEL_NAME ? node : UUID.nameUUIDFromBytes(node.getBytes(UTF_8)));
    }

    public static Map<String, String> ofClaim(ClaimSpec spec, @Nullable ClaimStatus status, int nodes) {
        ClaimRoutes routes = spec.bgp();
        if (routes == null || !routes.spreads()) {
            return labels(nodesOf(spec, status), nodes);
        }
        Map<String, Integer> weights = routes.weights();
        // Without weights, any node may have to advertise the route.
        return weights == null
                ? Map.of()
                : labels(Stream.concat(nodesOf(spec, status), weights.keySet().stream()), nodes);
    }

    /** The node that last reported is among them, since it answers until it hears that the next one does. */
    public static Stream<String> nodesOf(ClaimSpec spec, @Nullable ClaimStatus status) {
        Placement placement = spec.placement();
        return Stream.of(
                        placement.candidates().stream(),
                        Stream.ofNullable(placement.checker()),
                        Stream.ofNullable(status).map(ClaimStatus::node))
                .flatMap(some -> some);
    }

    public static Map<String, String> labels(Stream<String> concerned, int nodes) {
        Map<String, String> labels = new TreeMap<>();
        if (nodes > FEW_NODES) {
            concerned.forEach(node -> labels.put(labelOf(node), ""));
            labels.put(LIMITED, "");
        }
        return labels;
    }

    /** Leaves out the labels that others have added. */
    public static Map<String, String> among(Map<String, String> labels) {
        Map<String, String> own = new TreeMap<>(labels);
        own.keySet().removeIf(key -> !key.equals(LIMITED) && !key.startsWith(NODE_PREFIX));
        return own;
    }
}
