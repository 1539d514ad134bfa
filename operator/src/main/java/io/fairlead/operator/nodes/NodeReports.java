package io.fairlead.operator.nodes;

import io.fairlead.api.v1beta1.NodeReport;
import io.fairlead.cluster.migration.ReportMigration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each node's report, as far as it has been heard. A Speaker's status and its Lease arrive in either order. */
final class NodeReports {

    private final Map<String, NodeReport> inStatus = new HashMap<>();
    private final Map<String, NodeReport> migrated = new HashMap<>();
    private final Map<String, NodeReport> believed = new HashMap<>();

    NodeReport of(String node) {
        return believed.getOrDefault(node, NodeReport.UNHEARD);
    }

    Map<String, NodeReport> all() {
        return believed;
    }

    /** While its Lease has {@code lapsed}, a replaced speaker's successor is not yet back, or it would seem out of touch. */
    void speakerChanged(String node, @Nullable NodeReport report, boolean lapsed) {
        inStatus.compute(node, (_, _) -> report);
        if (!lapsed || of(node).departure() != NodeReport.Departure.Replaced) {
            believe(node);
        }
    }

    /** Returns whether the node's report has changed. */
    boolean leaseChanged(String node, Map<String, String> annotations) {
        NodeReport before = of(node);
        migrated.compute(node, (_, _) -> ReportMigration.reportIn(annotations).orElse(null));
        believe(node);
        return !of(node).equals(before);
    }

    void speakerDeleted(String node) {
        inStatus.remove(node);
        if (!migrated.containsKey(node)) {
            believed.remove(node);
        }
    }

    void leaseDeleted(String node) {
        migrated.remove(node);
        believed.remove(node);
    }

    /** A speaker that restarts has no verdict for a while, and a bad one stands. A good one does not, since the node may have rebooted. */
    private void believe(String node) {
        NodeReport fresh = inStatus.getOrDefault(node, migrated.get(node));
        NodeReport.ServiceProxy last = of(node).serviceProxy();
        if (fresh != null) {
            boolean stands = fresh.serviceProxy() == NodeReport.ServiceProxy.Pending
                    && (last.hasFailed() || last == NodeReport.ServiceProxy.Absent);
            believed.put(node, stands ? fresh.with(last) : fresh);
        }
    }
}
