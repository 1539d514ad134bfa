package io.fairlead.cluster.health;

import static java.util.stream.Collectors.joining;

import io.fairlead.api.Finding;
import io.fairlead.api.Names;
import io.fairlead.api.Reason;
import io.fairlead.api.v1beta1.ClaimRoutes;
import io.fairlead.api.v1beta1.ClaimStatus;
import io.fairlead.api.v1beta1.Placement;
import io.fairlead.cluster.facts.NodeFacts;
import io.fairlead.cluster.facts.Topology;
import io.fairlead.cluster.placement.Candidate;
import io.fairlead.cluster.placement.Decision;
import io.fairlead.cluster.placement.PlacementInput;
import io.fairlead.cluster.placement.RoutePlan;
import io.fairlead.model.nodes.Fitness;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the Announced condition. */
public final class Announcement {
    private static final String CHECK_SPEAKERS = "Check the pods of the fairlead-speaker DaemonSet and their logs.";

    private Announcement() {}

    /** The worst of the addresses' findings, or empty while a node's report is on its way. */
    public static Optional<Finding> of(Topology topology, List<Decision> decisions) {
        List<Finding> findings = decisions.stream()
                .flatMap(decision -> Stream.ofNullable(of(topology, decision)))
                .toList();
        Optional<Finding> worst =
                findings.stream().min(Comparator.comparing(Finding::holds).thenComparing(each -> !each.warning()));
        String message = findings.stream().map(Finding::message).distinct().collect(joining(" "));
        return worst.filter(finding -> findings.size() == decisions.size() || !finding.holds())
                .map(finding -> finding.withMessage(message));
    }

    private static @Nullable Finding of(Topology topology, Decision decision) {
        PlacementInput input = decision.input();
        ClaimRoutes routes = input.claim().bgp();
        if (routes == null) {
            return ofHolder(decision);
        }
        Finding routed = new RouteAnnouncement(topology, input.claim(), routes, input.status())
                .finding(new RoutePlan(topology, input));
        if (!routes.needsHolder()) {
            return routed;
        }
        Finding held = ofHolder(decision);
        if (held != null && !held.holds()) {
            return held;
        }
        if (routed == null || !routed.holds()) {
            return routed;
        }
        return held == null
                ? null
                : (held.warning() ? held : routed).withMessage(routed.message() + " " + held.message());
    }

    private static @Nullable Finding ofHolder(Decision decision) {
        PlacementInput input = decision.input();
        Placement placement = input.claim().placement();
        ClaimStatus status = input.status();
        if (!input.claim().announce()) {
            return finding(
                    Reason.AnnouncementOff,
                    "Pool %s has announce false, so no node answers for %s."
                            .formatted(input.claim().pool(), input.address()));
        }
        if (placement.holder() == null) {
            return decision.deadEnd();
        }
        Candidate holder = decision.present();
        if (holder == null) {
            return null;
        }
        NodeFacts node = holder.facts;
        boolean reported = placement.isCarriedOutBy(status);
        if (node.health() == NodeFacts.Health.SILENT || (!reported && !node.mayYetReport())) {
            return finding(
                    Reason.SpeakerSilent,
                    "The speaker on node %s is silent, and no other node can take %s. %s"
                            .formatted(node.name(), input.address(), CHECK_SPEAKERS));
        }
        Optional<Fitness.Flaw> flaw = holder.flaw();
        if (flaw.isPresent()) {
            // The placement may be about to change, and a passing False would set off alerts.
            boolean leaving = !node.name().equals(decision.placement().holder());
            return leaving
                    ? null
                    : finding(
                            Reason.NodeUnfit,
                            "%s, and no fit node can take %s from it. %s"
                                    .formatted(flaw.get().of(node.name()), input.address(), flaw.get().cure));
        }
        if (status == null || !reported || node.health() == NodeFacts.Health.DOUBTFUL) {
            return null;
        }
        Finding report = status.describe(Names.ANNOUNCED, input.address().toString());
        if (!report.holds()) {
            return report;
        }
        String message = !input.claim().answersOnLan()
                ? "Its traffic enters through node %s.".formatted(node.name())
                : report.message()
                        + (holder.inSubnet() || input.claim().bgp() != null
                                ? ""
                                : " It is outside that interface's subnets, so clients need a route to it.");
        if (decision.pinObstacle() != null) {
            return finding(Reason.AnnouncedAwayFromPin, message + " " + decision.pinObstacle());
        }
        return node.excluded() && !holder.isRequested()
                ? finding(
                        Reason.AnnouncedFromExcludedNode,
                        "%s The node has the label %s, and is used because no other is eligible."
                                .formatted(message, Names.EXCLUDE_NODE_LABEL))
                : finding(Reason.Announced, message);
    }

    private static Finding finding(Reason reason, String message) {
        return Finding.of(Names.ANNOUNCED, reason, message);
    }
}
