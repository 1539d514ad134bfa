package io.fairlead.cluster.migration;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** The required node affinity with which the first release kept the balancer's pods from running. */
public final class ParkingMigration {

    private static final String NODE_AFFINITY = "/affinity/nodeAffinity";
    private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
    private static final ObjectNode PARKING = JsonNodeFactory.instance.objectNode();

    static {
        PARKING.putArray("nodeSelectorTerms")
                .addObject()
                .putArray("matchExpressions")
                .addObject()
                .put("key", "fairlead.io/balancer-not-needed")
                .put("operator", "Exists");
    }

    private ParkingMigration() {}

    /** Whether a pod's spec has that affinity, and not one of its user's. */
    public static boolean isIn(JsonNode pod) {
        return PARKING.equals(pod.at(NODE_AFFINITY).path(REQUIRED));
    }

    /** Adds its removal to a merge patch of the pod's spec. */
    public static void removeBy(ObjectNode patch) {
        patch.withObject(NODE_AFFINITY).putNull(REQUIRED);
    }
}
